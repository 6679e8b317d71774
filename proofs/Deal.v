(** Dealing a sample out in blocks, at random and without replacement. *)
From Tamecert Require Export Probability.

Lemma picks_size {X} (l : list X) : size (picks l) = size l.
Proof. unfold size. f_equal. induction l; simpl; [|rewrite map_length]; congruence. Qed.

Definition uniform {X} (x : X) (l : list X) : distribution X.
Proof.
  pose proof (size_nonneg l). pose proof (size_cons x l).
  refine {| atoms := map (pair (1 / size (x :: l))) (x :: l) |}.
  - intros a (y & <- & _)%in_map_iff. apply div_nonneg; lra.
  - rewrite sum_map. cbn [fst]. rewrite sum_const. field. lra.
Defined.

(** Draws from [l] one of its elements, goes on with that and the others, and gives [default] if there is none. *)
Definition take_one {X Y} (l : list X) (default : Y) (next : X -> list X -> distribution Y) : distribution Y :=
  match picks l with [] => certain default | p :: more => bind (uniform p more) (fun p => next (fst p) (snd p)) end.

Lemma E_take_one {X Y} (l : list X) (default : Y) next f : (0 < length l)%nat ->
  E (take_one l default next) f = mean (picks l) (fun p => E (next (fst p) (snd p)) f).
Proof.
  intros H. unfold take_one. destruct (picks l) as [|p more] eqn:Hl; [destruct l; simpl in *; easy || lia|].
  rewrite E_bind. unfold E at 1. cbn [atoms uniform]. rewrite sum_map. cbn [fst snd]. rewrite sum_scale. unfold mean. lra.
Qed.

(** A block of r elements, and the rest. *)
Fixpoint draw {X} (r : nat) (l : list X) : distribution (list X * list X) :=
  match r with
  | O => certain ([], l)
  | S k => take_one l ([], []) (fun y rest => image (fun p => (y :: fst p, snd p)) (draw k rest))
  end.

(** A block of r for each of [xs]. *)
Fixpoint deal {X Y} (r : nat) (xs : list X) (ys : list Y) : distribution (list (X * list Y)) :=
  match xs with
  | [] => certain []
  | x :: more => bind (draw r ys) (fun p => image (cons (x, fst p)) (deal r more (snd p)))
  end.

Lemma picks_length {X} (l : list X) p : In p (picks l) -> length l = S (length (snd p)).
Proof. intros H%picks_perm. apply (Permutation_length H). Qed.

Lemma E_draw_S {X} r (l : list X) f : (0 < length l)%nat ->
  E (draw (S r) l) f = mean (picks l) (fun p => E (draw r (snd p)) (fun q => f (fst p :: fst q, snd q))).
Proof. intros. simpl. rewrite E_take_one by easy. apply mean_ext. intros. apply E_image. Qed.

Lemma E_deal_cons {X Y} r (x : X) xs (ys : list Y) f :
  E (deal r (x :: xs) ys) f = E (draw r ys) (fun p => E (deal r xs (snd p)) (fun s => f ((x, fst p) :: s))).
Proof. simpl. rewrite E_bind. apply E_ext. intros. apply E_image. Qed.

Lemma draw_lengths {X} r : forall l : list X, (r <= length l)%nat ->
  always (draw r l) (fun p => length (fst p) = r /\ (r + length (snd p))%nat = length l).
Proof.
  induction r; intros l H; [now apply always_certain|]. simpl. unfold take_one.
  destruct (picks l) as [|p more] eqn:Hl; [destruct l; simpl in *; easy || lia|].
  apply (always_bind _ _ (fun q => In q (picks l))); [rewrite Hl; now intros a (q & <- & ?)%in_map_iff|].
  intros q Hq%picks_length. eapply always_image; [apply IHr; lia|]. simpl. lia.
Qed.

Lemma deal_length {X Y} r (xs : list X) : forall ys : list Y, always (deal r xs ys) (fun s => length s = length xs).
Proof.
  induction xs; intros ys; [now apply always_certain|].
  apply (always_bind _ _ (fun _ => True)); [easy|]. intros p _. eapply always_image; [apply IHxs|]. simpl. auto.
Qed.

(** * Blocks of an independent sample are independent samples *)

Lemma draw_iid {X} (D : distribution X) m r : forall f,
  E (iid D (r + m)) (fun l => E (draw r l) f) = E (iid D r) (fun block => E (iid D m) (fun rest => f (block, rest))).
Proof.
  induction r; intros f; [rewrite E_iid_0; apply E_ext; intros; apply E_certain|].
  rewrite (E_ext_on _ _ _ (fun l => / INR (S (r + m)) *
    sum (picks l) (fun p => E (draw r (snd p)) (fun q => f (fst p :: fst q, snd q)))) (iid_length D _)).
  - rewrite E_scale. cbn [Nat.add]. rewrite E_picks, E_iid_S. cbn [fst snd]. setoid_rewrite IHr. cbn [fst snd].
    field. now apply not_0_INR.
  - intros l Hl. rewrite E_draw_S by lia. unfold mean. rewrite picks_size. unfold size. rewrite Hl. apply Rmult_comm.
Qed.

Lemma deal_iid {X Y} (A : distribution X) (B : distribution Y) r m n : forall f,
  E (iid A n) (fun xs => E (iid B (n * r + m)) (fun ys => E (deal r xs ys) f)) = E (iid (both A (iid B r)) n) f.
Proof.
  induction n; intros f; [rewrite !E_iid_0; cbn [deal]; now rewrite E_const, E_certain|].
  rewrite !E_iid_S, E_both. apply E_ext. intros x. setoid_rewrite E_deal_cons.
  replace (S n * r + m)%nat with (r + (n * r + m))%nat by lia. setoid_rewrite draw_iid.
  rewrite E_swap. apply E_ext. intros block. cbn [fst snd]. apply IHn.
Qed.

(** * The moments of a block *)

Section Moments.
Context {X : Type} (f : X -> R).

(** The sum and the mean of f(y) * f(z), over pairs of distinct places. *)
Definition cross_sum (l : list X) : R := sum l f ^ 2 - sum l (fun y => f y ^ 2).
Definition cross_mean (l : list X) : R := cross_sum l / (size l * (size l - 1)).

(** The mean over all picks, of anything that is quadratic in the value that was picked. *)
Lemma mean_picks (l : list X) g a b c : (0 < length l)%nat ->
  (forall y rest, size rest = size l - 1 -> sum rest f = sum l f - f y ->
    sum rest (fun y => f y ^ 2) = sum l (fun y => f y ^ 2) - f y ^ 2 -> g (y, rest) = a + b * f y + c * f y ^ 2) ->
  mean (picks l) g = a + b * mean l f + c * mean l (fun y => f y ^ 2).
Proof.
  intros Hl%lt_0_INR H. rewrite (mean_affine _ _ (fun p => f (fst p)) (fun p => f (fst p) ^ 2) a b c).
  - unfold mean. now rewrite picks_size, sum_picks, (sum_picks l (fun y => f y ^ 2)).
  - now rewrite picks_size.
  - intros [y rest] Hp%picks_perm. cbn [fst snd] in *.
    apply H; [unfold size; rewrite (Permutation_length Hp); cbn [length]; rewrite S_INR|rewrite (sum_perm _ _ _ Hp); simpl..]; lra.
Qed.

Lemma size_at_least k (l : list X) : (k <= length l)%nat -> INR k <= size l.
Proof. apply le_INR. Qed.

Lemma picks_mean l : (2 <= length l)%nat -> mean (picks l) (fun p => mean (snd p) f) = mean l f.
Proof.
  intros H. pose proof (size_at_least _ _ H) as Hl. simpl in Hl.
  rewrite (mean_picks l _ (sum l f / (size l - 1)) (-1 / (size l - 1)) 0); [unfold mean; field; lra|lia|].
  intros y rest Hn Hs _. unfold mean. cbn [snd]. rewrite Hn, Hs. field. lra.
Qed.

Lemma picks_cross l : (2 <= length l)%nat -> mean (picks l) (fun p => f (fst p) * mean (snd p) f) = cross_mean l.
Proof.
  intros H. pose proof (size_at_least _ _ H) as Hl. simpl in Hl.
  rewrite (mean_picks l _ 0 (sum l f / (size l - 1)) (-1 / (size l - 1)));
    [unfold cross_mean, cross_sum, mean; field; lra|lia|].
  intros y rest Hn Hs _. unfold mean. cbn [fst snd]. rewrite Hn, Hs. field. lra.
Qed.

Lemma picks_cross_mean l : (3 <= length l)%nat -> mean (picks l) (fun p => cross_mean (snd p)) = cross_mean l.
Proof.
  intros H. pose proof (size_at_least _ _ H) as Hl. simpl in Hl. set (pairs := (size l - 1) * (size l - 1 - 1)).
  rewrite (mean_picks l _ (cross_sum l / pairs) (-2 * sum l f / pairs) (2 / pairs));
    [unfold cross_mean, cross_sum, mean, pairs; field; lra|lia|].
  intros y rest Hn Hs Ht. unfold cross_mean, cross_sum, pairs. cbn [snd]. rewrite Hn, Hs, Ht. field. lra.
Qed.

(** What one pick leaves unchanged on average, so do r. *)
Lemma draw_rest (g : list X -> R) least :
  (forall l, (least < length l)%nat -> mean (picks l) (fun p => g (snd p)) = g l) ->
  forall r l, (r + least <= length l)%nat -> E (draw r l) (fun p => g (snd p)) = g l.
Proof.
  intros Hg. induction r; intros l Hl; [cbn [draw]; now rewrite E_certain|].
  rewrite E_draw_S, <- Hg by lia. apply mean_ext. intros p Hp%picks_length. apply IHr. lia.
Qed.

Lemma draw_sum r : forall l, (r <= length l)%nat -> E (draw r l) (fun p => sum (fst p) f) = INR r * mean l f.
Proof.
  induction r; intros l Hl; [cbn [draw]; rewrite E_certain; simpl; lra|].
  rewrite E_draw_S, (mean_affine _ _ (fun p => f (fst p)) (fun p => mean (snd p) f) 0 1 (INR r)), S_INR; [| | |lia].
  - unfold mean at 1. rewrite picks_size, sum_picks. fold (mean l f).
    destruct r; [simpl|rewrite picks_mean by lia]; lra.
  - rewrite picks_size. apply lt_0_INR. lia.
  - intros p Hp%picks_length. cbn [fst sum]. rewrite E_plus, E_const, IHr by lia. lra.
Qed.

Lemma draw_cross r : forall l, (r <= length l)%nat ->
  E (draw r l) (fun p => cross_sum (fst p)) = INR r * (INR r - 1) * cross_mean l.
Proof.
  induction r; intros l Hl; [cbn [draw]; rewrite E_certain; unfold cross_sum; simpl; lra|].
  rewrite E_draw_S, (mean_affine _ _ (fun p => f (fst p) * mean (snd p) f) (fun p => cross_mean (snd p))
    0 (2 * INR r) (INR r * (INR r - 1))), S_INR; [| | |lia].
  - destruct r as [|[|r]]; [simpl|rewrite picks_cross by lia; simpl|rewrite picks_cross, picks_cross_mean by lia]; lra.
  - rewrite picks_size. apply lt_0_INR. lia.
  - intros p Hp%picks_length.
    rewrite (E_affine _ _ (fun q => sum (fst q) f) (fun q => cross_sum (fst q)) 0 (2 * f (fst p)) 1).
    + rewrite draw_sum, IHr by lia. ring.
    + intros q. unfold cross_sum. simpl. ring.
Qed.

(** The second moment of the mean of a block of r. *)
Definition block_square (r : R) (l : list X) : R := mean l (fun y => f y ^ 2) / r + (1 - 1 / r) * cross_mean l.
End Moments.

Section Blocks.
Context {Y : Type} (r : nat) (some : (0 < r)%nat) (a b c : R).

Definition on_blocks (f : Y -> R) (l : list Y) : R := a + b * mean l f + c * block_square f (INR r) l.

Lemma draw_block f l : (r <= length l)%nat ->
  E (draw r l) (fun p => a + b * mean (fst p) f + c * mean (fst p) f ^ 2) = on_blocks f l.
Proof.
  intros Hl. pose proof (lt_0_INR r some).
  rewrite (E_ext_on _ _ _ (fun p => a + b / INR r * sum (fst p) f
    + c / INR r ^ 2 * (sum (fst p) (fun y => f y ^ 2) + cross_sum f (fst p))) (draw_lengths r l Hl)).
  - rewrite !E_plus, !E_scale, E_plus, E_const, !draw_sum, draw_cross by easy. unfold on_blocks, block_square. field. lra.
  - intros p [Hp _]. unfold mean, size, cross_sum. rewrite Hp. field. lra.
Qed.

Lemma draw_later_block f l : (r + r <= length l)%nat -> E (draw r l) (fun p => on_blocks f (snd p)) = on_blocks f l.
Proof.
  intros Hl. unfold on_blocks, block_square.
  rewrite (E_ext _ _ (fun p => a + b * mean (snd p) f + c / INR r * mean (snd p) (fun y => f y ^ 2)
    + c * (1 - 1 / INR r) * cross_mean f (snd p))) by (intros; unfold Rdiv; ring).
  rewrite !E_plus, !E_scale, E_const, (draw_rest (fun l => mean l f) 1 (picks_mean f)),
    (draw_rest (fun l => mean l _) 1 (picks_mean (fun y => f y ^ 2))) by lia.
  destruct (Nat.eq_dec r 1) as [->|]; [simpl INR; field|].
  rewrite (draw_rest (cross_mean f) 2 (picks_cross_mean f)) by lia. unfold Rdiv. ring.
Qed.

Lemma deal_quadratic {X} (g : X -> Y -> R) xs : forall ys, (length xs * r <= length ys)%nat ->
  E (deal r xs ys) (fun s => sum s (fun p => a + b * mean (snd p) (g (fst p)) + c * mean (snd p) (g (fst p)) ^ 2))
  = sum xs (fun x => on_blocks (g x) ys).
Proof.
  induction xs as [|x xs IH]; intros ys Hl; [cbn [deal]; now rewrite E_certain|]. cbn [length] in Hl.
  rewrite E_deal_cons, (E_ext_on _ _ _ (fun p => a + b * mean (fst p) (g x) + c * mean (fst p) (g x) ^ 2
    + sum xs (fun x => on_blocks (g x) (snd p))) (draw_lengths r ys ltac:(lia))).
  - rewrite E_plus, draw_block, E_sum by lia. cbn [sum]. f_equal. apply sum_ext. intros z Hz.
    apply draw_later_block. destruct xs; [easy|]. simpl in Hl. lia.
  - intros p [_ Hp]. cbn [sum fst snd]. rewrite E_plus, E_const, IH by lia. easy.
Qed.
End Blocks.
