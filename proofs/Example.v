(** The definitions at work, which shows that they can be met: ten cases, of which the model gets nine right. *)
From Tamecert Require Import Statements.

(** A draw is whether the answer was right. *)
Definition rightness : meaning bool.
Proof.
  refine {| meets _ := true; happens x := x; value _ := 0; kernel _ _ := 0; gap _ _ := 0; brier _ := 0; unknown := 0 |};
    try (intros; lra).
  intros x. rewrite Rabs_R0, sum_const. lra.
Defined.

Definition test := {| delta := 0.05; tries := 1; classes := 2; has_weights := false; has_units := false; scale := None; parts := 0 |}.
Definition accuracy := overall test {|
  metric := Metric.accuracy; class := None; options := 0; prevalence := None; versus := false;
  groups := None; across := None; at_least := None; at_most := None |}.
Definition stated : leaves := [(Name Value.right None None 0 Whose.model Weighted.no All, RateCounts 10 10 9)].

Example counts_are_the_samples : attested (fun _ => rightness) stated (false :: repeat true 9).
Proof. now intros n c [[= <- <-]|[]]. Qed.

Example truth_is_the_chance_of_being_right D : truth (fun _ => rightness) D accuracy = rate D (fun is_right => is_right).
Proof.
  assert (Hall : rate D (fun _ => true) = 1) by apply (E_const D 1).
  change (rate (given D (fun _ => true)) (fun is_right => is_right) = rate D (fun is_right => is_right)).
  unfold rate at 1. rewrite given_is_conditional, Hall by lra.
  unfold Rdiv. rewrite Rinv_1, Rmult_1_r. apply E_ext. intros. apply Rmult_1_l.
Qed.

(** The Clopper-Pearson interval for 9 in 10 is about [0.554984, 0.997471]. *)
Example interval : interval_follows test stated accuracy (Some 0.55498%Q) (Some 0.99748%Q).
Proof.
  refine (interval_by _ _ _ (Step Rule.rate (Some 0.55498%Q) []) (Step Rule.rate (Some 0.99748%Q) []) _). by_computation.
Qed.

Example no_tighter :
  check stated accuracy Lower (end_eta test) (Step Rule.rate (Some 0.55499%Q) []) ||
  check stated accuracy Upper (end_eta test) (Step Rule.rate (Some 0.99747%Q) []) = false.
Proof. vm_compute. reflexivity. Qed.
