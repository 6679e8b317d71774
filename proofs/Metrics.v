(** Each metric's formula, built from its name. It follows "The quantity" in docs/reference/format-v3.md. *)
From Tamecert Require Export Quantity.

(** What a plan and its test set say, as far as a formula or a share of delta depends on it. *)
Record setting := {
  delta : Q;
  tries : positive;
  classes : N;
  has_weights : bool;
  has_units : bool;
  scale : option Q;
  parts : N;
}.

(** One of a plan's metrics. [class] is a place among the classes, and [groups] are those that take part. *)
Record request := {
  metric : Metric.t;
  class : option N;
  options : N;
  prevalence : option Q;
  versus : bool;
  groups : option (list place);
  across : option Across.t;
  at_least : option Q;
  at_most : option Q;
}.

Section Shape.
Context (test : setting) (asked : request).

Section Formula.
Context (rows : place) (whose : Whose.t).

Definition leaf (k : kind) (of_class : option N) (v : Value.t) (condition : option Value.t) : quantity :=
  let named w := Name v condition of_class (options asked) whose w rows in
  if has_weights test then Share (Leaf MeanLeaf (named Weighted.value)) (Leaf MeanLeaf (named Weighted.complement))
  else Leaf (match k with RateLeaf => if has_units test then MeanLeaf else RateLeaf | _ => k end) (named Weighted.no).

Definition rate_of (v : Value.t) : quantity := leaf RateLeaf (class asked) v None.
Definition mean_of (v : Value.t) : quantity := leaf MeanLeaf (class asked) v None.
Definition rate_given (c : option N) (v condition : Value.t) : quantity := leaf RateLeaf c v (Some condition).

Definition recall (c : option N) := rate_given c Value.answer_is Value.label_is.
Definition specificity (c : option N) := rate_given c Value.answer_is_not Value.label_is_not.
Definition false_positive_rate (c : option N) := rate_given c Value.answer_is Value.label_is_not.
Definition f1 (c : option N) := Map F1 (rate_given c Value.right Value.label_or_answer_is).

Definition each_class (formula : option N -> quantity) : quantity :=
  Average (N.to_nat (classes test)) (fun i => formula (Some (N.of_nat i))).

Definition scaled (v : Value.t) (around : quantity -> quantity) : quantity :=
  match scale test, whose with
  | None, _ => Unbounded (Name v None (class asked) (options asked) whose Weighted.no rows)
  | Some top, Whose.difference => Map (Scale top) (Map Signed (around (mean_of v)))
  | Some top, _ => Map (Scale top) (around (mean_of v))
  end.

Definition formula : quantity :=
  let c := class asked in
  match metric asked, prevalence asked with
  | Metric.accuracy, _ => rate_of Value.right
  | Metric.error, _ => rate_of Value.wrong
  | Metric.top_k, _ => rate_of Value.in_top_k
  | Metric.selection_rate, _ => rate_of Value.answer_is
  | Metric.recall, _ => recall c
  | Metric.specificity, _ => specificity c
  | Metric.false_positive_rate, _ => false_positive_rate c
  | Metric.precision, None => rate_given c Value.label_is Value.answer_is
  | Metric.precision, Some p => Share (Map (Times p) (recall c)) (Map (Times (1 - p)) (false_positive_rate c))
  | Metric.npv, None => rate_given c Value.label_is_not Value.answer_is_not
  | Metric.npv, Some p => Share (Map (Times (1 - p)) (specificity c)) (Map (Times p) (Complement (recall c)))
  | Metric.f1, _ => f1 c
  | Metric.balanced_accuracy, _ => each_class recall
  | Metric.macro_f1, _ => each_class f1
  | Metric.auc, _ => Complement (leaf RankingLeaf c Value.misranked None)
  | Metric.brier, _ => mean_of Value.brier
  | Metric.calibration_error, _ => PositivePart (Map Signed (leaf CalibrationLeaf c Value.calibration None))
  | Metric.mae, _ => scaled Value.absolute_error (fun error => error)
  | Metric.rmse, _ => scaled Value.squared_error (Map Root)
  | Metric.within, _ => rate_of Value.within
  | Metric.coverage, _ => rate_of Value.covered
  | Metric.pass_rate, _ => rate_of Value.passed
  | Metric.mean_grade, _ => mean_of Value.grade
  | Metric.agreement, _ => rate_of Value.agreed
  end.
End Formula.

(** The metric on some rows, less the champion's if it is [versus]. *)
Definition on_rows (rows : place) : quantity :=
  let of := formula rows in
  let apart := Difference (of Whose.model) (of Whose.champion) in
  let as_one := Map Signed (of Whose.difference) in
  if negb (versus asked) then of Whose.model else
  match metric asked with
  | Metric.precision | Metric.npv | Metric.f1 | Metric.balanced_accuracy | Metric.macro_f1 | Metric.calibration_error
  | Metric.rmse => apart
  | Metric.auc => if has_units test then apart else as_one
  | Metric.brier | Metric.mean_grade => as_one
  | Metric.mae => of Whose.difference
  | _ => if has_units test || has_weights test then as_one else Paired (of Whose.wins) (of Whose.differs)
  end.

Definition whole_range (rows : place) (taken : option Across.t) : quantity :=
  let top := match metric asked with Metric.mae | Metric.rmse => scale test | _ => Some 1%Q end in
  let bottom top := (if versus asked then - top else 0)%Q in
  Range (Name Value.unmeasured None (class asked) (options asked) Whose.model Weighted.no rows)
    match taken with
    | Some Across.ratio => Some (0, 1)%Q
    | Some Across.gap => option_map (fun top => (0, top - bottom top)%Q) top
    | _ => option_map (fun top => (bottom top, top)) top
    end.

Definition in_group (group : place) : quantity :=
  match group with Absent _ => whole_range group None | _ => on_rows group end.

(** By default, the worst group. *)
Definition taken_across : Across.t :=
  match across asked, at_least asked, at_most asked, metric asked with
  | Some stated, _, _, _ => stated
  | _, _, Some _, _ => Across.greatest
  | _, None, _, (Metric.error | Metric.false_positive_rate | Metric.brier | Metric.calibration_error | Metric.mae | Metric.rmse) =>
      Across.greatest
  | _, _, _, _ => Across.least
  end.

Definition overall : quantity :=
  match groups asked with
  | None => on_rows All
  | Some listed =>
      let toward e := Extreme e (length listed) (fun i => in_group (nth i listed All)) in
      match taken_across, listed with
      | Across.least, _ :: _ => toward Lower
      | Across.greatest, _ :: _ => toward Upper
      | Across.gap, _ :: _ :: _ => PositivePart (Difference (toward Upper) (toward Lower))
      | Across.ratio, _ :: _ :: _ => Ratio (toward Lower) (toward Upper)
      | taken, _ => whole_range All (Some taken)
      end
  end.
End Shape.

Definition loss_name (rows : place) : name := Name Value.loss None None 0 Whose.model Weighted.no rows.

(** The shares of delta: for the loss, for each of its parts, and for each end of a result. *)
Definition loss_eta (test : setting) : Q := delta test / inject_Z (Zpos (tries test)).
Definition part_eta (test : setting) : Q := loss_eta test / inject_Z (Z.of_N (parts test)).
Definition end_eta (test : setting) : Q := loss_eta test / 2.
