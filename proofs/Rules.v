(** The rules of docs/reference/intervals.md and guarantees.md, as definitions.
    Each says when [U] is at least the limit that the rule gives. *)
From Tamecert Require Export Probability.

(** P(Binomial(n, u) = k), and P(Binomial(n, u) < k). *)
Definition binomial (n : nat) (u : R) (k : nat) : R := choose n k * u ^ k * (1 - u) ^ (n - k).
Definition binomial_below (n : nat) (u : R) (k : nat) : R := sum (seq 0 k) (binomial n u).

(** The rate rule: U >= tail(n, k, eta). *)
Definition rate_limit (n k : nat) (eta U : R) : Prop :=
  1 <= U \/ 0 <= U /\ binomial_below n U (k + 1) <= eta.

Definition kl (p q : R) : R := p * ln (p / q) + (1 - p) * ln ((1 - p) / (1 - q)).

(** Hoeffding's limit, for n values in [0, 1] with the mean m. *)
Definition hoeffding_limit (n m eta U : R) : Prop :=
  1 <= U \/ exists mu, m <= mu <= U /\ n * kl mu U >= ln (1 / eta).

(** The mean rule, for n values of at most 1 with the mean m and the variance w. *)
Definition mean_limit (n m w eta U : R) : Prop :=
  1 <= U \/ exists mu v Q, m <= mu < 1 /\ w <= v /\ 0 <= v /\
    let c := mu - v / (1 - mu) in
    let p := v / (v + (1 - mu) ^ 2) in
    p <= Q < 1 /\ n * kl p Q >= ln (1 / eta) /\ U = c + (1 - c) * Q.

(** The ranking rule's statistics, for a kernel g on two samples. [t] is g squared, or what stands in for that. *)
Section Ranking.
Context {X Y : Type} (xs : list X) (ys : list Y).

Definition pair_mean (g : X -> Y -> R) : R := mean xs (fun x => mean ys (g x)).
Definition pair_products (g t : X -> Y -> R) : R :=
  mean xs (fun x => (sum ys (g x) ^ 2 - sum ys (t x)) / (size ys * (size ys - 1))).
Definition squared (g : X -> Y -> R) (x : X) (y : Y) : R := g x y ^ 2.
Definition pair_variance (r : R) (g t : X -> Y -> R) : R :=
  pair_mean t / r + (1 - 1 / r) * pair_products g t - pair_mean g ^ 2.

(** The ranking rule, where [xs] is the smaller sample. *)
Definition ranking_limit (g : X -> Y -> R) (eta U : R) : Prop :=
  let r := INR (length ys / length xs) in
  1 <= U \/ 0 < size xs <= size ys /\
    mean_limit (size xs) (pair_mean g) (pair_variance r g (squared g)) (eta / exp 1) U.
End Ranking.

(** A draw's [gap] in each of ten bins: for a row, y - p in the bin of p, and 0 in the others. *)
Definition bins : list nat := seq 0 10.
Definition calibration_error {X} (average : (X -> R) -> R) (gap : nat -> X -> R) : R :=
  sum bins (fun bin => Rabs (average (gap bin))).
(** For a row, [brier] is (y - p)^2, which equals the left side. For a unit, it is the mean of that. *)
Definition gaps_within {X} (gap : nat -> X -> R) (brier : X -> R) : Prop :=
  forall x, sum bins (fun bin => Rabs (gap bin x)) ^ 2 <= brier x <= 1.

(** What n rows count as, where their copies sum to [copies]. *)
Definition discounted (n copies : Z) : Z := Z.max 1 (n * n / copies).

Definition prefix_code (is_word : list bool -> Prop) : Prop :=
  forall word more, is_word word -> is_word (word ++ more) -> more = [].

(** Some limit that [allows] gives on this sample is below the truth. *)
Definition too_low (allows : R -> Prop) (truth : R) : Prop := exists U, allows U /\ U < truth.
