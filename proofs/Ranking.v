(** The ranking rule: the mean rule, averaged over all deals of the larger sample, at one nat more. *)
From Tamecert Require Export Mean.
From Tamecert Require Import Deal.

(** The integral of an exponential tail, by steps of [eps]. *)
Lemma E_excess {X} (D : distribution X) f L : (forall u, Pr D (fun x => u < f x) <= exp (- u)) ->
  E D (fun x => Rmax 0 (f x - L)) <= exp (- L).
Proof.
  intros Htail. apply le_epsilon. intros slack Hslack. pose proof (exp_pos (- L)).
  set (eps := slack / exp (- L)). assert (Heps : 0 < eps) by now apply Rdiv_lt_0_compat.
  replace (exp (- L) + slack) with ((1 + eps) * exp (- L)) by (unfold eps; field; lra). clearbody eps.
  assert (Hsteps : forall k u, E D (fun x => Rmin (INR k * eps) (Rmax 0 (f x - u))) <= (1 + eps) * exp (- u)).
  { induction k; intros u; pose proof (exp_pos (- u)).
    - apply E_at_most. intros x. eapply Rle_trans; [apply Rmin_l|]. simpl. nra.
    - apply Rle_trans with (E D (fun x => eps * indicator (u < f x) + Rmin (INR k * eps) (Rmax 0 (f x - (u + eps))))).
      + apply E_le. intros x. rewrite S_INR. assert (0 <= INR k * eps) by (generalize (pos_INR k); nra).
        unfold Rmin, Rmax. indicators; repeat destruct (Rle_dec _ _); lra.
      + rewrite E_plus, E_scale. specialize (IHk (u + eps)). specialize (Htail u). unfold Pr in Htail.
        assert (exp (- u) = exp (- (u + eps)) * exp eps) by (rewrite <- exp_plus; f_equal; lra).
        pose proof (exp_ineq1_le eps). pose proof (exp_pos (- (u + eps))).
        assert ((1 + eps) * exp (- (u + eps)) <= exp (- u)) by nra. nra. }
  destruct (always_bounded D (fun k x => Rmax 0 (f x - L) <= INR k * eps)) as [most Hmost].
  eapply Rle_trans; [|apply (Hsteps most L)]. apply (E_le_on _ _ _ _ Hmost). intros x (k & Hk%le_INR & ?).
  - set (steps := Rmax 0 (f x - L) / eps). exists (Z.to_nat (up steps)). destruct (archimed steps) as [Hup _].
    pose proof (IZR_le (up steps) (Z.of_nat (Z.to_nat (up steps))) ltac:(lia)). rewrite INR_IZR_INZ.
    replace (Rmax 0 _) with (steps * eps) by (unfold steps; field; lra). nra.
  - apply Rmin_glb; nra.
Qed.

Lemma pair_moments {X Y} (xs : list X) (ys : list Y) g r a b c : 0 < size xs ->
  sum xs (fun x => on_blocks r a b c (g x) ys) =
  size xs * (a + b * pair_mean xs ys g + c * (pair_variance xs ys (INR r) g (squared g) + pair_mean xs ys g ^ 2)).
Proof.
  intros Hxs. transitivity (size xs * mean xs (fun x => on_blocks r a b c (g x) ys)); [unfold mean; field; lra|].
  f_equal. rewrite (mean_affine xs _ (fun x => mean ys (g x)) (fun x => block_square (g x) (INR r) ys) a b c) by easy.
  rewrite (mean_affine xs (fun x => block_square (g x) (INR r) ys) (fun x => mean ys (squared g x))
    (fun x => cross_mean (g x) ys) 0 (/ INR r) (1 - 1 / INR r)); [|easy|intros; unfold block_square, squared; lra].
  unfold pair_variance, pair_products, pair_mean, cross_mean, cross_sum, squared. lra.
Qed.

Section Ranking.
Context {X Y : Type} (A : distribution X) (B : distribution Y).

Definition pair_truth (g : X -> Y -> R) : R := E A (fun x => E B (g x)).

Lemma E_pair_mean g n N : (0 < n)%nat -> (0 < N)%nat ->
  E (both (iid A n) (iid B N)) (fun s => pair_mean (fst s) (snd s) g) = pair_truth g.
Proof.
  intros Hn HN. rewrite E_both, E_swap. cbn [fst snd]. unfold pair_mean, pair_truth.
  rewrite (E_ext _ _ _ (fun ys => E_iid_mean A n (fun x => mean ys (g x)) Hn)), E_swap.
  apply E_ext. intros. now apply E_iid_mean.
Qed.

Lemma both_lengths n N : always (both (iid A n) (iid B N)) (fun s => length (fst s) = n /\ length (snd s) = N).
Proof.
  apply (always_bind _ _ _ _ (iid_length A n)). intros xs ?. now apply (always_image _ _ _ _ (iid_length B N)).
Qed.

Lemma pairs_refute_rarely h n r N eta : (forall x y, 0 <= h x y) -> (0 < n)%nat -> (0 < r)%nat -> (n * r <= N)%nat ->
  0 < eta -> Pr (both (iid A n) (iid B N)) (fun s =>
    let m := pair_mean (fst s) (snd s) h in
    refutes (INR n) m (pair_variance (fst s) (snd s) (INR r) h (squared h) + m ^ 2) (pair_truth h) (eta / exp 1)) <= eta.
Proof.
  intros Hh Hn Hr HN Heta. set (T := pair_truth h). cbv zeta.
  assert (HT : 0 <= T) by (apply E_at_least; intros; now apply E_at_least). destruct HT as [HT|HT].
  2: { apply (Pr_implies _ _ (fun s => 0 < pair_mean (fst s) (snd s) h)); [|now intros s []].
    rewrite Pr_null; [lra|intros; apply mean_nonneg; intros; now apply mean_nonneg|rewrite E_pair_mean; easy || nia]. }
  set (block := both A (iid B r)). set (payoff (p : X * list Y) := mean (snd p) (h (fst p)) / T).
  assert (Hp : forall p, 0 <= payoff p) by (intros; apply div_nonneg; [now apply mean_nonneg|lra]).
  destruct (wealth_ceiling block payoff n Hp) as (ceiling & Habove & Htail).
  { unfold block, payoff. rewrite E_both. cbn [fst snd]. rewrite (E_ext _ _ (fun x => / T * E B (h x))).
    - rewrite E_scale. change (/ T * T <= 1). right. field. lra.
    - intros x. rewrite <- (E_iid_mean B r (h x) Hr), <- E_scale. apply E_ext. intros. lra. }
  assert (Hone : forall s, length s = n -> 0 < ceiling s).
  { intros s Hs. eapply Rlt_le_trans; [|apply (Habove s 0 Hs); lra]. rewrite log_wealth; [apply exp_pos|lra|easy]. }
  assert (Hinv : 0 < 1 / eta) by (apply Rdiv_lt_0_compat; lra). set (L := ln (1 / eta)).
  apply Rle_trans with (E (iid block n) (fun s => Rmax 0 (ln (ceiling s) - L))).
  2: { eapply Rle_trans; [apply E_excess|unfold L; rewrite exp_Ropp, exp_ln by easy; right; field; lra].
    intros u. rewrite exp_Ropp, <- (Rmult_1_l (/ _)).
    apply (Pr_implies_on _ _ _ _ _ (iid_length block n) (Htail _ (exp_pos u))).
    intros s Hs%Hone Hu%exp_increasing. now rewrite exp_ln in Hu. }
  unfold block. rewrite <- (deal_iid A B r (N - n * r)). replace (n * r + (N - n * r))%nat with N by lia.
  unfold Pr. rewrite E_both. apply (E_le_on _ _ _ _ (iid_length A n)). intros xs Hxs.
  apply (E_le_on _ _ _ _ (iid_length B N)). intros ys Hys. cbn [fst snd].
  indicators; [|apply E_at_least; intros; apply Rmax_l].
  destruct (proj2 H HT) as (K & HK & stake & a & b & c & Hstake & Hearns & Hbelow). pose proof (lt_0_INR n Hn).
  replace (1 / (eta / exp 1)) with (1 / eta * exp 1) in HK by (field; generalize (exp_pos 1); lra).
  rewrite ln_mult, ln_exp in HK by (easy || apply exp_pos). fold L in HK.
  apply Rle_trans with (E (deal r xs ys) (fun s =>
    sum s (fun p => a + b * mean (snd p) (h (fst p)) + c * mean (snd p) (h (fst p)) ^ 2) + - L)).
  - rewrite E_plus, E_const, deal_quadratic, pair_moments by (unfold size; rewrite ?Hxs; easy || lia).
    unfold size. rewrite Hxs. apply (Rmult_le_compat_l (INR n)) in Hearns; lra.
  - apply (E_le_on _ _ _ _ (deal_length r xs ys)). intros s Hs. eapply Rle_trans; [|apply Rmax_r].
    apply Rplus_le_compat_r. specialize (Habove s stake ltac:(lia) ltac:(lra)). rewrite log_wealth in Habove by easy.
    apply ln_le in Habove; [|apply exp_pos]. rewrite ln_exp in Habove. eapply Rle_trans; [|apply Habove].
    apply sum_le. intros p _. now apply Hbelow, mean_nonneg.
Qed.

Lemma pair_truth_complement g : pair_truth (fun x y => 1 - g x y) = 1 - pair_truth g.
Proof. unfold pair_truth. setoid_rewrite E_complement. apply E_complement. Qed.
End Ranking.

Section Statistics.
Context {X Y : Type} (xs : list X) (ys : list Y) (some : 0 < size xs <= size ys).

Lemma pair_mean_complement g : pair_mean xs ys (fun x y => 1 - g x y) = 1 - pair_mean xs ys g.
Proof. unfold pair_mean. rewrite <- mean_complement by lra. apply mean_ext. intros. apply mean_complement. lra. Qed.

Lemma pair_variance_complement g r : (0 < r <= length ys)%nat ->
  pair_variance xs ys (INR r) (fun x y => 1 - g x y) (squared (fun x y => 1 - g x y))
  = pair_variance xs ys (INR r) g (squared g).
Proof.
  intros Hr. pose proof (pair_moments xs ys (fun x y => 1 - g x y) r 0 0 1 (proj1 some)) as H.
  rewrite (sum_ext _ _ (fun x => on_blocks r 1 (-2) 1 (g x) ys)), pair_moments, pair_mean_complement in H; [nra|easy|].
  intros x _. unfold on_blocks, block_square, cross_mean, cross_sum, mean.
  rewrite (sum_ext ys (fun y => (1 - g x y) ^ 2) (fun y => 1 + -2 * g x y + 1 * g x y ^ 2)) by (intros; ring).
  rewrite (sum_ext ys (fun y => 1 - g x y) (fun y => 1 + -1 * g x y + 0 * g x y ^ 2)) by (intros; ring).
  rewrite !sum_quadratic. destruct (Nat.eq_dec r 1) as [->|].
  - simpl INR. replace (1 - 1 / 1) with 0 by lra. rewrite !Rmult_0_l. field. lra.
  - pose proof (le_INR 2 r ltac:(lia)) as H2. pose proof (le_INR r (length ys) ltac:(lia)). simpl in H2.
    unfold size. field. lra.
Qed.

(** Smaller blocks, or a greater stand-in for the squares, only raise the variance. *)
Lemma pair_variance_rises g t r r' : (0 < r' <= r)%nat -> (r <= length ys)%nat -> (forall x y, g x y ^ 2 <= t x y) ->
  pair_variance xs ys (INR r) g (squared g) <= pair_variance xs ys (INR r') g t.
Proof.
  intros Hr Hys Ht. unfold pair_variance, pair_products, pair_mean. apply Rplus_le_compat_r.
  set (second r t x := mean ys (t x) / r + (1 - 1 / r) * ((sum ys (g x) ^ 2 - sum ys (t x)) / (size ys * (size ys - 1)))).
  assert (Hmean : mean xs (second (INR r) (squared g)) <= mean xs (second (INR r') t)).
  2: { do 2 erewrite (mean_affine xs (second _ _) _ _ 0 (/ _) (1 - 1 / _)) in Hmean
         by (easy || (intros; unfold second, Rdiv at 1; rewrite Rplus_0_l, Rmult_comm; reflexivity)).
       lra. }
  apply mean_le. intros x _. unfold second.
  assert (Hsum : sum ys (squared g x) <= sum ys (t x)) by (apply sum_le; intros; apply Ht).
  pose proof (variance_nonneg ys (g x) ltac:(lra)) as Hvar. unfold variance, mean in Hvar. fold (squared g x) in Hvar.
  unfold mean. set (s := sum ys (g x)) in *. set (q := sum ys (squared g x)) in *. set (u := sum ys (t x)) in *.
  pose proof (le_INR 1 r' ltac:(lia)) as H1. pose proof (le_INR r' r ltac:(lia)). pose proof (le_INR _ _ Hys) as HN.
  fold (size ys) in HN. simpl in H1. set (N := size ys) in *. destruct (Req_dec N 1) as [HN1|].
  - replace (INR r) with 1 by lra. replace (INR r') with 1 by lra. rewrite HN1. replace (1 - 1 / 1) with 0 by lra. lra.
  - assert (0 <= (u - q) * (N - INR r') / (INR r' * (N * (N - 1)))) by (apply div_nonneg; [|apply Rmult_le_pos]; nra).
    assert (0 <= (q / N - (s / N) ^ 2) * (N * (INR r - INR r') / (INR r * INR r' * (N - 1))))
      by (apply Rmult_le_pos; [easy|apply div_nonneg; [|apply Rmult_le_pos]; nra]).
    match goal with Ha : 0 <= ?a / ?b, Hb : 0 <= ?c * ?d |- ?l <= ?m => assert (m - l = a / b + c * d) by (field; lra) end.
    lra.
Qed.
End Statistics.

Lemma blocks_fit n N : (0 < n <= N -> 0 < N / n <= N /\ n * (N / n) <= N)%nat.
Proof. intros H. pose proof (Nat.mul_div_le N n). pose proof (Nat.div_str_pos N n H). nia. Qed.

Lemma ranking_valid {X Y} (A : distribution X) (B : distribution Y) g n N eta : (forall x y, g x y <= 1) -> 0 < eta ->
  Pr (both (iid A n) (iid B N)) (fun s => too_low (ranking_limit (fst s) (snd s) g eta) (pair_truth A B g)) <= eta.
Proof.
  intros Hg Heta. assert (Htruth : pair_truth A B g <= 1) by (apply E_at_most; intros; now apply E_at_most).
  destruct (classic (0 < n <= N)%nat) as [Hn|Hn].
  - destruct (blocks_fit n N Hn) as [Hr Hfit]. eapply (Pr_implies_on _ _ _ _ _ (both_lengths A B n N)).
    + apply (pairs_refute_rarely A B (fun x y => 1 - g x y) n (N / n)); try easy. intros x y. specialize (Hg x y). lra.
    + intros [xs ys] [<- <-] (U & [?|[Hsizes HU]] & ?); [lra|]. cbn [fst snd] in *. cbv zeta.
      rewrite pair_variance_complement, pair_mean_complement, pair_truth_complement by easy.
      apply mean_limit_refutes; [easy|]. now exists U.
  - apply (Pr_implies_on _ _ _ (fun _ => False) _ (both_lengths A B n N)); [apply Pr_never; [lra|easy]|].
    intros s [<- <-] (U & [?|[[H0%(INR_lt 0) H1%INR_le] _]] & ?); [lra|lia].
Qed.
