(** Finite sums, means and indicators. *)
From Coq Require Export Reals Lra Lia List Bool Classical Morphisms Setoid Permutation.
Export ListNotations.
#[global] Open Scope R_scope.

Fixpoint sum {A} (l : list A) (f : A -> R) : R :=
  match l with [] => 0 | x :: rest => f x + sum rest f end.

Definition size {A} (l : list A) : R := INR (length l).
Definition mean {A} (l : list A) (f : A -> R) : R := sum l f / size l.
(** Divided by n, and not by n - 1. *)
Definition variance {A} (l : list A) (f : A -> R) : R := mean l (fun x => f x ^ 2) - mean l f ^ 2.
Definition count {A} (l : list A) (event : A -> bool) : nat := length (filter event l).

(** 1 if [P] holds, and else 0. The real numbers' own axioms decide which. *)
Definition indicator (P : Prop) : R := if ClassicalDedekindReals.sig_not_dec P then 1 else 0.

Lemma indicator_cases (P : Prop) : P /\ indicator P = 1 \/ ~ P /\ indicator P = 0.
Proof. unfold indicator. destruct (ClassicalDedekindReals.sig_not_dec P); tauto. Qed.

Ltac indicators :=
  repeat match goal with
  | |- context [indicator ?P] => destruct (indicator_cases P) as [[? ->]|[? ->]]
  end.

Lemma sum_le {A} (l : list A) f g : (forall x, In x l -> f x <= g x) -> sum l f <= sum l g.
Proof. induction l; simpl; intros H; [lra|]. apply Rplus_le_compat; auto. Qed.

Lemma sum_ext {A} (l : list A) f g : (forall x, In x l -> f x = g x) -> sum l f = sum l g.
Proof. intros H. apply Rle_antisym; apply sum_le; intros x Hx; rewrite (H x Hx); lra. Qed.

#[global] Instance sum_proper {A} (l : list A) : Proper (pointwise_relation A eq ==> eq) (sum l).
Proof. intros f g H. apply sum_ext. auto. Qed.

Lemma sum_plus {A} (l : list A) f g : sum l (fun x => f x + g x) = sum l f + sum l g.
Proof. induction l; simpl; lra. Qed.

Lemma sum_scale {A} (l : list A) c f : sum l (fun x => c * f x) = c * sum l f.
Proof. induction l; simpl; [|rewrite IHl]; lra. Qed.

Lemma size_cons {A} (x : A) l : size (x :: l) = size l + 1.
Proof. apply S_INR. Qed.

Lemma size_nonneg {A} (l : list A) : 0 <= size l.
Proof. apply pos_INR. Qed.

Lemma size_seq j : size (seq 0 j) = INR j.
Proof. unfold size. now rewrite seq_length. Qed.

Lemma sum_const {A} (l : list A) c : sum l (fun _ => c) = size l * c.
Proof. induction l; [unfold size|rewrite size_cons]; simpl; lra. Qed.

Lemma sum_nonneg {A} (l : list A) f : (forall x, In x l -> 0 <= f x) -> 0 <= sum l f.
Proof. intros H. apply (sum_le l (fun _ => 0)) in H. rewrite sum_const in H. lra. Qed.

Lemma sum_app {A} (l m : list A) f : sum (l ++ m) f = sum l f + sum m f.
Proof. induction l; simpl; lra. Qed.

Lemma sum_map {A B} (g : A -> B) l f : sum (map g l) f = sum l (fun x => f (g x)).
Proof. induction l; simpl; lra. Qed.

Lemma sum_flat_map {A B} (g : A -> list B) l f : sum (flat_map g l) f = sum l (fun x => sum (g x) f).
Proof. induction l; simpl; [|rewrite sum_app]; lra. Qed.

Lemma sum_swap {A B} (l : list A) (m : list B) f :
  sum l (fun x => sum m (f x)) = sum m (fun y => sum l (fun x => f x y)).
Proof. induction l; simpl; [rewrite sum_const|rewrite sum_plus]; lra. Qed.

Lemma sum_perm {A} (l m : list A) f : Permutation l m -> sum l f = sum m f.
Proof. induction 1; simpl; lra. Qed.

Lemma sum_first n f : sum (seq 0 (S n)) f = f O + sum (seq 0 n) (fun k => f (S k)).
Proof. simpl. now rewrite <- seq_shift, sum_map. Qed.

Lemma sum_last n f : sum (seq 0 (S n)) f = sum (seq 0 n) f + f n.
Proof. rewrite seq_S, sum_app. simpl. lra. Qed.

Lemma sum_quadratic {A} (l : list A) f a b c :
  sum l (fun x => a + b * f x + c * f x ^ 2) = size l * a + b * sum l f + c * sum l (fun x => f x ^ 2).
Proof. now rewrite !sum_plus, !sum_scale, sum_const. Qed.

Lemma div_nonneg a b : 0 <= a -> 0 <= b -> 0 <= a / b.
Proof.
  intros Ha [Hb| <-]; unfold Rdiv; [|rewrite Rinv_0; lra].
  apply Rinv_0_lt_compat in Hb. nra.
Qed.

Lemma div_le a b c : 0 < b -> a <= c * b -> a / b <= c.
Proof. intros Hb H. apply (Rmult_le_reg_r b); [lra|]. replace (a / b * b) with a by (field; lra). lra. Qed.

Lemma le_div a b c : 0 < b -> c * b <= a -> c <= a / b.
Proof. intros Hb H. apply (Rmult_le_reg_r b); [lra|]. replace (a / b * b) with a by (field; lra). lra. Qed.

Lemma div_le_div a b c d : 0 < b -> 0 < d -> a * d <= c * b -> a / b <= c / d.
Proof. intros. apply div_le; [lra|]. replace (c / d * b) with (c * b / d) by (field; lra). now apply le_div. Qed.

Lemma ln_le a b : 0 < a -> a <= b -> ln a <= ln b.
Proof. intros Ha [H| ->]; [left; now apply ln_increasing|lra]. Qed.

Lemma mean_le {A} (l : list A) f g : (forall x, In x l -> f x <= g x) -> mean l f <= mean l g.
Proof.
  intros H. apply sum_le in H.
  assert (0 <= (sum l g - sum l f) / size l) by (apply div_nonneg; [lra|apply size_nonneg]).
  unfold mean. lra.
Qed.

Lemma mean_ext {A} (l : list A) f g : (forall x, In x l -> f x = g x) -> mean l f = mean l g.
Proof. intros H. unfold mean. now rewrite (sum_ext l f g). Qed.

Lemma mean_nonneg {A} (l : list A) f : (forall x, 0 <= f x) -> 0 <= mean l f.
Proof. intros H. apply div_nonneg; [apply sum_nonneg; auto|apply size_nonneg]. Qed.

Lemma mean_affine {A} (l : list A) f g h a b c : 0 < size l ->
  (forall x, In x l -> f x = a + b * g x + c * h x) -> mean l f = a + b * mean l g + c * mean l h.
Proof.
  intros Hl H. unfold mean. rewrite (sum_ext _ _ _ H), !sum_plus, !sum_scale, sum_const. field. lra.
Qed.

Lemma mean_const {A} (l : list A) c : 0 < size l -> mean l (fun _ => c) = c.
Proof. intros. unfold mean. rewrite sum_const. field. lra. Qed.

Lemma mean_complement {A} (l : list A) f : 0 < size l -> mean l (fun x => 1 - f x) = 1 - mean l f.
Proof. intros. rewrite (mean_affine l _ f f 1 (-1) 0); intros; lra. Qed.

Lemma variance_complement {A} (l : list A) f : 0 < size l -> variance l (fun x => 1 - f x) = variance l f.
Proof.
  intros. unfold variance.
  rewrite mean_complement, (mean_affine l _ f (fun x => f x ^ 2) 1 (-2) 1); intros; lra.
Qed.

Lemma variance_centred {A} (l : list A) f c : 0 < size l ->
  variance l f = mean l (fun x => (f x - c) ^ 2) - (mean l f - c) ^ 2.
Proof.
  intros. unfold variance.
  rewrite (mean_affine l (fun x => (f x - c) ^ 2) f (fun x => f x ^ 2) (c ^ 2) (-2 * c) 1); intros; lra.
Qed.

Lemma variance_nonneg {A} (l : list A) f : 0 < size l -> 0 <= variance l f.
Proof.
  intros. rewrite (variance_centred l f (mean l f)) by assumption.
  pose proof (mean_nonneg l (fun x => (f x - mean l f) ^ 2) (fun x => pow2_ge_0 _)). lra.
Qed.

(** Pascal's triangle. *)
Fixpoint choose (n k : nat) : R :=
  match n, k with
  | _, O => 1
  | O, S _ => 0
  | S m, S j => choose m j + choose m k
  end.

Lemma choose_0 n : choose n 0 = 1.
Proof. now destruct n. Qed.

Lemma choose_nonneg n k : 0 <= choose n k.
Proof. revert k. induction n; intros [|k]; simpl; try lra. generalize (IHn k) (IHn (S k)). lra. Qed.

Lemma choose_pos n k : (k <= n)%nat -> 0 < choose n k.
Proof.
  revert k. induction n; intros [|k] H; simpl; try lra; try lia.
  generalize (IHn k ltac:(lia)) (choose_nonneg n (S k)). lra.
Qed.

Lemma choose_above n k : (n < k)%nat -> choose n k = 0.
Proof. revert k. induction n; intros [|k] H; simpl; try lia; [|rewrite !IHn by lia]; lra. Qed.

Lemma choose_next n k : (INR k + 1) * choose n (S k) = (INR n - INR k) * choose n k.
Proof.
  revert k. induction n; intros [|k]; cbn [choose]; rewrite ?S_INR; try (simpl; lra).
  - generalize (IHn O). rewrite choose_0. simpl. lra.
  - generalize (IHn k) (IHn (S k)). rewrite S_INR. lra.
Qed.
