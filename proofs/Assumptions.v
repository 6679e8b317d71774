(** What the theorems rest on, with the lemmas that an export applies. *)
From Tamecert Require Statements.

(** Imported only here, so that each axiom is printed with its library. *)
Module Theorems.
Import Statements.
Definition everything := (
  @rate_rule, @count_is_binomial, @maximal_inequality, @mean_rule, @hoeffding_rule, @ranking_rule,
  @calibration_rule, @given_is_conditional, @rate_rule_given, @mean_rule_given, @discount_widens_a_rate,
  @discount_widens_a_mean, @discount_widens_a_ranking, @rising_step, @falling_step, @average_step, @difference_step,
  @ratio_step, @share_step, @extreme_step_outward, @extreme_step_inward, @paired_step, @union_bound,
  @paired_is_the_difference, @f1_from_its_leaf, @derived_end_is_valid, @groups_from_the_sample, @interval_is_valid,
  @missed_goal, @loss_bound_is_valid, @part_bounds_hold_together, @described_error, @described_loss, @interval_by,
  @loss_by, @part_by, @goals_by
).
End Theorems.

Print Assumptions Theorems.everything.
