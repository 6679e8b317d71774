(** The mean rule, and Hoeffding's limit as a case of it. The proof works with y = 1 - x, whose true mean is T. *)
From Tamecert Require Export Rules Maximal.
From Tamecert Require Import Minorant.

(** Some stake earns at least K a draw, in log wealth, on any values y >= 0 with the moments m and m2. *)
Definition earns (m m2 T K : R) : Prop :=
  exists stake a b c, 0 <= stake < 1 /\ K <= a + b * m + c * m2 /\
    forall y, 0 <= y -> a + b * y + c * y ^ 2 <= ln (1 - stake + stake * (y / T)).

(** The worst values with the mean a and the second moment a * d are 0 and d. *)
Lemma earns_two_points m m2 T top a d stake :
  0 < a <= m -> 0 < d -> m2 * a ^ 2 <= a * d * m ^ 2 -> 0 <= stake < 1 -> 0 < T <= top ->
  earns m m2 T ((1 - a / d) * ln (1 - stake) + a / d * ln (1 - stake + stake / top * d)).
Proof.
  intros Ha Hd Hm2 Hs HT. assert (Hk : 0 <= stake / top) by (apply div_nonneg; lra).
  destruct (minorant (1 - stake) (stake / top) d) as (B & G & HG & Hbelow & Htouch); try lra.
  exists stake, (ln (1 - stake)), (B * (a / m)), (- G * (a / m) ^ 2). split; [easy|split].
  - assert ((a / m) ^ 2 * m2 <= a * d).
    { replace ((a / m) ^ 2 * m2) with (m2 * a ^ 2 / m ^ 2) by (field; lra). apply div_le; nra. }
    rewrite <- Htouch. apply Rle_trans with (ln (1 - stake) + B * (a / m) * m - G * (a * d)); [right; field; lra|nra].
  - intros y Hy. assert (0 <= a / m <= 1) by (split; [apply div_nonneg|apply div_le]; lra).
    assert (Hz : 0 <= a / m * y) by nra.
    assert (a / m * y / top <= y / T) by (apply div_le_div; try lra; apply Rmult_le_compat; nra).
    eapply Rle_trans; [|eapply Rle_trans; [apply (Hbelow _ Hz)|apply ln_le]]; [lra|nra|nra].
Qed.

Lemma earns_kl m m2 T a v Q : let p := v / (v + a ^ 2) in
  0 < a <= m -> 0 <= v -> m2 * a ^ 2 <= (v + a ^ 2) * m ^ 2 -> p <= Q < 1 -> 0 < T < (a + v / a) * (1 - Q) ->
  earns m m2 T (kl p Q).
Proof.
  intros p Ha [Hv| <-] Hm2 HQ HT.
  - assert (Hp : 0 < p) by (apply Rdiv_lt_0_compat; nra). set (d := a + v / a) in *.
    assert (Hd : 0 < d) by nra. assert (Had : a / d = 1 - p) by (unfold d, p; field; nra).
    assert (0 < p / Q <= 1) by (split; [apply Rdiv_lt_0_compat|apply div_le]; lra).
    replace (kl p Q) with
      ((1 - a / d) * ln (1 - (1 - p / Q)) + a / d * ln (1 - (1 - p / Q) + (1 - p / Q) / (d * (1 - Q)) * d)).
    + apply earns_two_points; try lra. now replace (a * d) with (v + a ^ 2) by (unfold d; field; lra).
    + unfold kl. rewrite Had. f_equal; (f_equal; [try lra|f_equal; field; lra]) || (do 2 f_equal; field; lra).
  - (* With no variance the best stake is 1, where the logarithm has no minorant. A lower one earns enough. *)
    replace p with 0 in * by (unfold p; lra). assert (HTa : T < a * (1 - Q)) by lra. assert (T < a) by nra.
    set (stake := Q * T / ((1 - Q) * (a - T))).
    assert (Hstake : stake * ((1 - Q) * (a - T)) = Q * T) by (unfold stake; field; lra).
    assert (0 < (1 - Q) * (a - T)) by nra.
    replace (kl 0 Q) with ((1 - a / a) * ln (1 - stake) + a / a * ln (1 - stake + stake / T * a)).
    + apply earns_two_points; try lra. split; [apply div_nonneg|]; nra.
    + unfold kl. replace (1 - stake + stake / T * a) with ((1 - 0) / (1 - Q)) by (unfold stake; field; lra). field. lra.
Qed.

(** n values with the moments m and m2 refute the mean T, at the level eta. *)
Definition refutes (n m m2 T eta : R) : Prop :=
  0 < m /\ (0 < T -> exists K, n * K >= ln (1 / eta) /\ earns m m2 T K).

Lemma mean_limit_refutes n m w eta truth : truth <= 1 -> too_low (mean_limit n m w eta) truth ->
  refutes n (1 - m) (w + (1 - m) ^ 2) (1 - truth) eta.
Proof.
  intros Htruth (U & [?|(mu & v & Q & Hmu & Hw & Hv & HQ & Hkl & HU)] & Hlow); [lra|].
  split; [lra|]. intros HT. eexists. split; [exact Hkl|]. apply earns_kl; try lra.
  assert (0 <= (1 - mu) ^ 2 <= (1 - m) ^ 2) by nra. nra.
Qed.

Lemma log_wealth {X} (payoff : X -> R) stake s : 0 <= stake < 1 -> (forall x, 0 <= payoff x) ->
  wealth payoff stake s = exp (sum s (fun x => ln (1 - stake + stake * payoff x))).
Proof.
  intros Hs Hp. induction s as [|x s IH]; simpl; [now rewrite exp_0|].
  rewrite exp_plus, exp_ln, IH; [easy|]. specialize (Hp x). nra.
Qed.

Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [H| ->]; [left; now apply exp_increasing|lra]. Qed.

Lemma refutes_rarely {X} (D : distribution X) y n eta : (forall x, 0 <= y x) -> (0 < n)%nat -> 0 < eta ->
  Pr (iid D n) (fun s => refutes (size s) (mean s y) (mean s (fun x => y x ^ 2)) (E D y) eta) <= eta.
Proof.
  intros Hy Hn Heta. destruct (E_at_least D 0 y Hy) as [HT|HT].
  - assert (Hp : forall x, 0 <= y x / E D y) by (intros; apply div_nonneg; [easy|lra]).
    assert (Ht : 0 < 1 / eta) by (apply Rdiv_lt_0_compat; lra).
    apply Rle_trans with (1 / (1 / eta)); [|right; field; lra].
    eapply (Pr_implies_on _ _ _ _ _ (iid_length D n)); [apply (maximal D _ n _ Hp); [|easy]|].
    + rewrite (E_affine D _ y y 0 (/ E D y) 0) by (intros; lra). right. field. lra.
    + intros s Hs [_ H]. destruct (H HT) as (K & HK & stake & a & b & c & Hstake & Hearns & Hbelow).
      assert (0 < size s) by (apply lt_0_INR; lia).
      exists stake. split; [lra|]. rewrite log_wealth, <- (exp_ln _ Ht) by assumption. apply Rle_ge, exp_le.
      eapply Rle_trans; [|apply sum_le; intros x _; apply Hbelow, Hy]. rewrite sum_quadratic.
      apply Rle_trans with (size s * (a + b * mean s y + c * mean s (fun x => y x ^ 2))); [nra|].
      right. unfold mean. field. lra.
  - apply (Pr_implies _ _ (fun s => 0 < mean s y)); [|now intros s []].
    rewrite Pr_null; [lra|intros; now apply mean_nonneg|now rewrite E_iid_mean].
Qed.

Lemma ln_surprise eta : 0 < eta < 1 -> 0 < ln (1 / eta).
Proof.
  intros. rewrite <- ln_1. apply ln_increasing; [lra|].
  assert (1 / eta * eta = 1) by (field; lra). nra.
Qed.

Lemma Pr_large {X} (D : distribution X) P eta : (eta < 1 -> Pr D P <= eta) -> Pr D P <= eta.
Proof. pose proof (Pr_unit D P). destruct (Rlt_dec eta 1); [auto|lra]. Qed.

Lemma mean_valid {X} (D : distribution X) value n eta : (forall x, value x <= 1) -> 0 < eta ->
  Pr (iid D n) (fun s => too_low (mean_limit (size s) (mean s value) (variance s value) eta) (E D value)) <= eta.
Proof.
  intros Hv Heta. pose proof (E_at_most D 1 value Hv) as Htruth. apply Pr_large. intros Hsmall. destruct n.
  - unfold Pr. rewrite E_iid_0. indicators; [|lra]. pose proof (ln_surprise eta ltac:(lra)).
    destruct H as (U & [?|(mu & v & Q & H)] & ?); [lra|]. unfold size in H. simpl in H. lra.
  - eapply (Pr_implies_on _ _ _ _ _ (iid_length D (S n))).
    + apply (refutes_rarely D (fun x => 1 - value x)); [intros x; specialize (Hv x); lra|lia|easy].
    + intros s Hs H%mean_limit_refutes; [|easy]. assert (0 < size s) by (apply lt_0_INR; lia).
      rewrite <- variance_complement, <- mean_complement, <- E_complement in H by easy.
      now replace (variance s _ + _) with (mean s (fun x => (1 - value x) ^ 2)) in H by (unfold variance; ring).
Qed.

Lemma hoeffding_valid {X} (D : distribution X) value n eta : (forall x, 0 <= value x <= 1) -> 0 < eta ->
  Pr (iid D n) (fun s => too_low (hoeffding_limit (size s) (mean s value) eta) (E D value)) <= eta.
Proof.
  intros Hv Heta. pose proof (E_unit D value Hv) as Htruth. apply Pr_large. intros Hsmall. destruct n.
  - unfold Pr. rewrite E_iid_0. indicators; [|lra]. pose proof (ln_surprise eta ltac:(lra)).
    destruct H as (U & [?|(mu & H)] & ?); [lra|]. unfold size in H. simpl in H. lra.
  - eapply (Pr_implies_on _ _ _ _ _ (iid_length D (S n))).
    + apply (refutes_rarely D (fun x => 1 - value x)); [intros x; specialize (Hv x); lra|lia|easy].
    + intros s Hs (U & [?|(mu & Hmu & Hkl)] & ?); [lra|]. assert (0 < size s) by (apply lt_0_INR; lia).
      assert (0 <= mean s value) by (apply mean_nonneg, Hv).
      assert (Hm2 : mean s (fun x => (1 - value x) ^ 2) <= mean s (fun x => 1 - value x))
        by (apply mean_le; intros x _; specialize (Hv x); nra).
      rewrite E_complement. rewrite mean_complement in * by easy.
      split; [lra|]. intros HT. exists (kl mu U). split; [easy|].
      assert (Hp : mu * (1 - mu) / (mu * (1 - mu) + (1 - mu) ^ 2) = mu) by (field; nra).
      rewrite <- Hp. apply earns_kl; rewrite ?Hp; [lra|nra| |lra|].
      * apply Rle_trans with ((1 - mean s value) * (1 - mu) ^ 2); [apply Rmult_le_compat_r; [apply pow2_ge_0|easy]|].
        assert (0 <= (1 - mean s value) * (1 - mu)) by nra. nra.
      * replace (1 - mu + mu * (1 - mu) / (1 - mu)) with 1 by (field; lra). lra.
Qed.

(** * The limit only widens with fewer draws, or greater moments *)

Lemma entropy_term p q : 0 <= p -> 0 < q -> p - q <= p * ln (p / q).
Proof.
  intros [Hp| <-] Hq; [|lra]. pose proof (exp_ineq1_le (- ln (p / q))) as H.
  rewrite exp_Ropp, exp_ln in H by now apply Rdiv_lt_0_compat.
  assert (p * / (p / q) = q) by (field; lra). nra.
Qed.

Lemma kl_nonneg p q : 0 <= p <= q -> q < 1 -> 0 <= kl p q.
Proof.
  intros Hp Hq. pose proof (entropy_term (1 - p) (1 - q) ltac:(lra) ltac:(lra)). unfold kl.
  destruct (Req_dec p 0) as [->|]; [lra|]. pose proof (entropy_term p q ltac:(lra) ltac:(lra)). lra.
Qed.

Lemma mean_limit_weaken n m w n' m' w' eta U : n' <= n -> m <= m' -> w <= w' ->
  mean_limit n' m' w' eta U -> mean_limit n m w eta U.
Proof.
  intros Hn Hm Hw [?|(mu & v & Q & Hmu & Hwv & Hv & HQ & Hkl & HU)]; [now left|right].
  assert (0 <= kl (v / (v + (1 - mu) ^ 2)) Q) by (apply kl_nonneg; [split; [apply div_nonneg; nra|]|]; lra).
  exists mu, v, Q. cbv zeta. repeat split; try lra. nra.
Qed.

Lemma discounted_fewer n copies : (1 <= n <= copies -> 1 <= discounted n copies <= n)%Z.
Proof.
  intros H. unfold discounted. assert (n * n / copies <= n)%Z by (apply Z.div_le_upper_bound; nia). lia.
Qed.
