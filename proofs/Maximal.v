(** The maximal inequality for wealth at the best stake (Ming, Shen and Wang, arXiv:2603.10329). *)
From Tamecert Require Export Probability.

Fixpoint wealth {X} (payoff : X -> R) (stake : R) (s : list X) : R :=
  match s with [] => 1 | x :: rest => (1 - stake + stake * payoff x) * wealth payoff stake rest end.

Lemma wealth_le {X} (f g : X -> R) stake s : 0 <= stake <= 1 -> (forall x, 0 <= f x <= g x) ->
  0 <= wealth f stake s <= wealth g stake s.
Proof.
  intros Hs H. induction s as [|x s IH]; simpl; [lra|]. specialize (H x).
  split; [apply Rmult_le_pos|apply Rmult_le_compat]; nra.
Qed.

Section Maximal.
Context {X : Type} (payoff : X -> R) (payoff_nonneg : forall x, 0 <= payoff x).

(** The sum of all products of k distinct payoffs. *)
Fixpoint products (s : list X) (k : nat) : R :=
  match s, k with
  | _, O => 1
  | [], S _ => 0
  | x :: rest, S j => payoff x * products rest j + products rest k
  end.

Lemma products_0 s : products s 0 = 1.
Proof. now destruct s. Qed.

Lemma products_nonneg s k : 0 <= products s k.
Proof.
  revert k. induction s as [|x s IH]; intros [|k]; simpl; try lra.
  generalize (IH k) (IH (S k)) (payoff_nonneg x). nra.
Qed.

Lemma products_above s k : (length s < k)%nat -> products s k = 0.
Proof. revert k. induction s; intros [|k] H; simpl in *; try lia; [|rewrite !IHs by lia]; lra. Qed.

Lemma products_perm s t : Permutation s t -> forall k, products s k = products t k.
Proof.
  induction 1; intros k; [easy| | |congruence].
  - destruct k; simpl; congruence.
  - destruct k as [|[|k]]; simpl; rewrite ?products_0; ring.
Qed.

Lemma picks_products s k : sum (picks s) (fun p => products (snd p) k) = (size s - INR k) * products s k.
Proof.
  revert k. induction s as [|x s IH]; intros k; [destruct k; unfold size; simpl; lra|].
  cbn [picks sum]. rewrite sum_map, size_cons. destruct k; cbn [snd products].
  - rewrite (sum_picks s (fun _ => 1)), sum_const, products_0. simpl. lra.
  - rewrite sum_plus, sum_scale, !IH, S_INR. ring.
Qed.

Lemma picks_payoff_products s k :
  sum (picks s) (fun p => payoff (fst p) * products (snd p) k) = (INR k + 1) * products s (S k).
Proof.
  revert k. induction s as [|x s IH]; intros k; [simpl; lra|].
  cbn [picks sum]. rewrite sum_map. destruct k; cbn [fst snd products].
  - generalize (IH O). setoid_rewrite products_0. simpl. lra.
  - setoid_rewrite Rmult_plus_distr_l at 1. rewrite sum_plus, IH.
    rewrite (sum_ext _ _ (fun p => payoff x * (payoff (fst p) * products (snd p) k))) by (intros; ring).
    rewrite sum_scale, IH, S_INR. ring.
Qed.

Definition mixture (stake : R) (n : nat) (a : nat -> R) : R :=
  sum (seq 0 (S n)) (fun k => stake ^ k * (1 - stake) ^ (n - k) * a k).

Lemma mixture_step stake n a b c : a (S n) = 0 -> b O = a O -> (forall k, b (S k) = c * a k + a (S k)) ->
  mixture stake (S n) b = (1 - stake + stake * c) * mixture stake n a.
Proof.
  intros Hlast Hfirst Hb.
  transitivity (stake * c * mixture stake n a + mixture stake (S n) a).
  - unfold mixture. rewrite !(sum_first (S n)), Hfirst, <- sum_scale, (Rplus_comm (sum _ _)), Rplus_assoc, <- sum_plus.
    f_equal. apply sum_ext. intros k _. rewrite Hb. simpl. ring.
  - enough (mixture stake (S n) a = (1 - stake) * mixture stake n a) by lra.
    unfold mixture. rewrite (sum_last (S n)), Hlast, Rmult_0_r, Rplus_0_r, <- sum_scale.
    apply sum_ext. intros k Hk%in_seq. replace (S n - k)%nat with (S (n - k)) by lia. simpl. ring.
Qed.

Lemma wealth_mixture stake s : wealth payoff stake s = mixture stake (length s) (products s).
Proof.
  induction s as [|x s IH]; [unfold mixture; simpl; lra|]. cbn [wealth length]. rewrite IH. symmetry.
  apply mixture_step; [apply products_above; lia|now rewrite !products_0|easy].
Qed.

Lemma mixture_choose stake n : mixture stake n (choose n) = 1.
Proof.
  induction n; [unfold mixture; simpl; lra|].
  rewrite (mixture_step stake n (choose n) _ 1), IHn;
    [lra|apply choose_above; lia|now rewrite !choose_0|intros; simpl; lra].
Qed.

Context (n : nat).

(** A_k, and the greatest of A_0 ... A_k. *)
Definition mean_product (s : list X) (k : nat) : R := products s k / choose n k.
Fixpoint peak (s : list X) (k : nat) : R :=
  match k with O => 1 | S j => Rmax (peak s j) (mean_product s k) end.

Lemma mean_product_0 s : mean_product s 0 = 1.
Proof. unfold mean_product. rewrite products_0, choose_0. lra. Qed.

Lemma peak_greatest s j k : (j <= k)%nat -> mean_product s j <= peak s k.
Proof.
  induction 1; [destruct j; [rewrite mean_product_0; apply Rle_refl|apply Rmax_r]|].
  eapply Rle_trans; [eassumption|apply Rmax_l].
Qed.

Lemma peak_le s t k : (forall j, products s j <= products t j) -> peak s k <= peak t k.
Proof.
  intros H. induction k; simpl; [lra|].
  eapply Rle_trans; [apply Rle_max_compat_r, IHk|apply Rle_max_compat_l].
  pose proof (div_nonneg (products t (S k) - products s (S k)) _ ltac:(generalize (H (S k)); lra) (choose_nonneg n (S k))).
  unfold mean_product. lra.
Qed.

Lemma wealth_peak stake s : 0 <= stake <= 1 -> length s = n -> wealth payoff stake s <= peak s n.
Proof.
  intros Hs Hn. rewrite wealth_mixture, Hn, <- (Rmult_1_r (peak s n)), <- (mixture_choose stake n).
  unfold mixture. rewrite <- sum_scale. apply sum_le. intros k Hk%in_seq.
  pose proof (choose_pos n k ltac:(lia)). pose proof (peak_greatest s k n ltac:(lia)).
  replace (products s k) with (mean_product s k * choose n k) by (unfold mean_product; field; lra).
  assert (0 <= stake ^ k * (1 - stake) ^ (n - k) * choose n k) by (repeat apply Rmult_le_pos; try apply pow_le; lra).
  nra.
Qed.

Context (D : distribution X) (fair : E D payoff = 1).

Lemma E_products m k : E (iid D m) (fun s => products s k) = choose m k.
Proof.
  revert k. induction m; intros k; [rewrite E_iid_0; now destruct k|].
  rewrite E_iid_S. destruct k; simpl; [now rewrite !E_const|].
  setoid_rewrite E_plus. setoid_rewrite E_scale. setoid_rewrite IHm.
  rewrite (E_affine D _ payoff payoff (choose m (S k)) (choose m k) 0), fair; intros; lra.
Qed.

(** A fair payoff is positively correlated with whatever rises with it. *)
Lemma E_rising (g : X -> R) : (forall x y, payoff x <= payoff y -> g x <= g y) ->
  0 <= E D (fun x => (payoff x - 1) * g x).
Proof.
  intros Hg. assert (H : 0 <= E D (fun x => E D (fun y => (payoff x - payoff y) * (g x - g y)))).
  { apply E_at_least. intros x. apply E_at_least. intros y.
    destruct (Rle_dec (payoff x) (payoff y)); [generalize (Hg x y)|generalize (Hg y x)]; nra. }
  set (h x := (payoff x - 1) * g x) in *.
  rewrite (E_affine D _ h payoff (E D h + E D g) 1 (- E D g)), fair in H; [lra|]. intros x.
  rewrite (E_ext D _ (fun y => payoff x * g x + (- g x) * payoff y + ((1 - payoff x) * g y + h y))) by (intros; unfold h; ring).
  rewrite !E_plus, E_const, !E_scale, fair. unfold h at 3. ring.
Qed.

Lemma stopped_gain t k : (k < n)%nat ->
  E (iid D n) (fun s => mean_product s k * indicator (t < peak s k))
  <= E (iid D n) (fun s => mean_product s (S k) * indicator (t < peak s k)).
Proof.
  intros Hk. set (G s := indicator (t < peak s k)). set (c := (INR k + 1) * choose n (S k)).
  pose proof (choose_pos n k ltac:(lia)). pose proof (choose_pos n (S k) Hk). pose proof (pos_INR k).
  assert (Hc : 0 < c) by (unfold c; nra).
  set (gain p := products (snd p) k * ((payoff (fst p) - 1) * G (fst p :: snd p))).
  assert (Hgain : 0 <= E (iid D n) (fun s => sum (picks s) gain)).
  { replace (iid D n) with (iid D (S (n - 1))) by (f_equal; lia).
    rewrite E_picks, E_swap. apply Rmult_le_pos; [apply pos_INR|].
    apply E_at_least. intros s. unfold gain. cbn [fst snd]. rewrite E_scale.
    apply Rmult_le_pos; [apply products_nonneg|]. apply E_rising. intros x y Hxy.
    assert (peak (x :: s) k <= peak (y :: s) k).
    { apply peak_le. intros [|j]; simpl; [lra|]. generalize (products_nonneg s j). nra. }
    unfold G. indicators; lra. }
  rewrite (E_ext_on _ _ _ (fun s => c * (mean_product s (S k) * G s) + - c * (mean_product s k * G s))
    (iid_length D n)) in Hgain.
  - rewrite E_plus, !E_scale in Hgain. unfold G in Hgain. nra.
  - intros s Hs.
    rewrite (sum_ext _ _ (fun p => G s * (payoff (fst p) * products (snd p) k) + - G s * products (snd p) k)).
    + rewrite sum_plus, !sum_scale, picks_payoff_products, picks_products. unfold size, mean_product, c.
      rewrite Hs. rewrite choose_next at 2. field. lra.
    + intros p Hp%picks_perm. unfold gain, G.
      replace (peak (fst p :: snd p) k) with (peak s k); [ring|].
      apply Rle_antisym; apply peak_le; intros j; rewrite (products_perm _ _ Hp); lra.
Qed.

Lemma peak_tail t : 0 < t -> Pr (iid D n) (fun s => t < peak s n) <= 1 / t.
Proof.
  intros Ht. apply le_div; [easy|].
  assert (H : forall k, (k <= n)%nat ->
    t * Pr (iid D n) (fun s => t < peak s k) <= E (iid D n) (fun s => mean_product s k * indicator (t < peak s k))).
  { unfold Pr. induction k; intros Hk.
    - rewrite <- E_scale. apply E_le. intros s. rewrite mean_product_0. simpl. indicators; lra.
    - specialize (IHk ltac:(lia)). pose proof (stopped_gain t k Hk).
      assert (Hstep : E (iid D n) (fun s => t * indicator (t < peak s (S k)) + mean_product s (S k) * indicator (t < peak s k))
        <= E (iid D n) (fun s => mean_product s (S k) * indicator (t < peak s (S k)) + t * indicator (t < peak s k))).
      { apply E_le. intros s. cbn [peak]. unfold Rmax. destruct (Rle_dec _ _); indicators; lra. }
      rewrite !E_plus, !E_scale in Hstep. lra. }
  rewrite Rmult_comm. eapply Rle_trans; [now apply H|]. pose proof (choose_pos n n (le_n n)).
  apply Rle_trans with (E (iid D n) (fun s => / choose n n * products s n)).
  - apply E_le. intros s. pose proof (div_nonneg _ _ (products_nonneg s n) (choose_nonneg n n)).
    unfold mean_product. indicators; lra.
  - rewrite E_scale, E_products. right. field. lra.
Qed.
End Maximal.

(** One statistic bounds the wealth at every stake, and has a light tail. *)
Lemma wealth_ceiling {X} (D : distribution X) payoff n : (forall x, 0 <= payoff x) -> E D payoff <= 1 ->
  exists ceiling : list X -> R,
    (forall s stake, length s = n -> 0 <= stake <= 1 -> wealth payoff stake s <= ceiling s) /\
    (forall t, 0 < t -> Pr (iid D n) (fun s => t < ceiling s) <= 1 / t).
Proof.
  intros Hp Hmean. set (raised x := payoff x + (1 - E D payoff)).
  assert (Hr : forall x, 0 <= payoff x <= raised x) by (intros x; specialize (Hp x); unfold raised; lra).
  exists (fun s => peak raised n s n). split.
  - intros s stake Hs Hstake. eapply Rle_trans; [apply (wealth_le payoff raised); assumption|now apply wealth_peak].
  - apply peak_tail; [intros x; specialize (Hr x); lra|]. unfold raised. rewrite E_plus, E_const. lra.
Qed.

Lemma maximal {X} (D : distribution X) payoff n t : (forall x, 0 <= payoff x) -> E D payoff <= 1 -> 0 < t ->
  Pr (iid D n) (fun s => exists stake, 0 <= stake <= 1 /\ wealth payoff stake s >= t) <= 1 / t.
Proof.
  intros Hp Hmean Ht. destruct (wealth_ceiling D payoff n Hp Hmean) as (ceiling & Habove & Htail).
  apply le_epsilon. intros eps Heps. assert (0 < 1 / t) by (apply Rdiv_lt_0_compat; lra).
  replace (1 / t + eps) with (1 / (t / (1 + eps * t))) by (field; nra).
  assert (Hless : 0 < t / (1 + eps * t)) by (apply Rdiv_lt_0_compat; nra).
  apply (Pr_implies_on _ _ _ _ _ (iid_length D n) (Htail _ Hless)). intros s Hs (stake & Hstake & Hw).
  specialize (Habove s stake Hs Hstake).
  assert (t / (1 + eps * t) * (1 + eps * t) = t) by (field; nra). assert (0 < eps * t) by nra. nra.
Qed.
