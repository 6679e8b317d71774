(** The names of leaves, metrics and rules, as docs/reference/format-v3.md spells them. *)
From Coq Require Import NArith.

Module Value.
Inductive t :=
| right | wrong | answer_is | answer_is_not | label_is | label_is_not | label_or_answer_is | in_top_k | within
| covered | passed | agreed | brier | absolute_error | squared_error | grade | misranked | calibration
(** The task's loss, and a result or a group that has no figures. *)
| loss | unmeasured.
End Value.

Module Whose.
Inductive t := model | champion | difference | differs | wins.
End Whose.

Module Weighted.
Inductive t := no | value | complement.
End Weighted.

Inductive place := All | Group (grouping group : N) | Absent (listed : N) | Part (part : N).

(** [options] numbers the settings of k, absolute, relative and grade that a certificate has. *)
Inductive name :=
  Name (value : Value.t) (given : option Value.t) (class : option N) (options : N)
    (whose : Whose.t) (weighted : Weighted.t) (rows : place).

Definition same_name (a b : name) : {a = b} + {a <> b}.
Proof. repeat (apply N.eq_dec || decide equality). Defined.

Module Metric.
Inductive t :=
| accuracy | error | top_k | selection_rate | recall | specificity | false_positive_rate | precision | npv | f1
| balanced_accuracy | macro_f1 | auc | brier | calibration_error | mae | rmse | within | coverage | pass_rate
| mean_grade | agreement.
End Metric.

Module Across.
Inductive t := least | greatest | gap | ratio.
End Across.

Module Rule.
Inductive t :=
| rate | mean | hoeffding | ranking | calibration | unbounded | range | complement | signed | positive_part | f1
| root | times | scale | average | difference | ratio | share | least | greatest | paired.
Scheme Equality for t.
End Rule.
