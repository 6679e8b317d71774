(** The rate rule: the Clopper-Pearson limit is valid. *)
From Tamecert Require Export Rules.

Lemma binomial_nonneg n u k : 0 <= u <= 1 -> 0 <= binomial n u k.
Proof. intros. repeat apply Rmult_le_pos; [apply choose_nonneg| |]; apply pow_le; lra. Qed.

Lemma binomial_step n u k : binomial (S n) u (S k) = u * binomial n u k + (1 - u) * binomial n u (S k).
Proof.
  unfold binomial. cbn [choose Nat.sub]. destruct (le_lt_dec n k).
  - rewrite (choose_above n (S k)) by lia. simpl. ring.
  - replace (n - k)%nat with (S (n - S k)) by lia. simpl. ring.
Qed.

Lemma below_S n u k : binomial_below n u (S k) = binomial_below n u k + binomial n u k.
Proof. apply sum_last. Qed.

Lemma below_step n u k :
  binomial_below (S n) u (S k) = u * binomial_below n u k + (1 - u) * binomial_below n u (S k).
Proof.
  induction k.
  - unfold binomial_below, binomial. simpl. rewrite choose_0, Nat.sub_0_r. ring.
  - rewrite below_S, IHk, binomial_step, !below_S. ring.
Qed.

Lemma below_none u k : binomial_below 0 u (S k) = 1.
Proof. induction k; rewrite below_S; [|rewrite IHk]; unfold binomial_below, binomial; simpl; ring. Qed.

Lemma below_rises n u j k : 0 <= u <= 1 -> (j <= k)%nat -> binomial_below n u j <= binomial_below n u k.
Proof. intros Hu. induction 1; [lra|]. rewrite below_S. pose proof (binomial_nonneg n u m Hu). lra. Qed.

Lemma below_falls n u v : 0 <= u <= v -> v <= 1 -> forall k, binomial_below n v k <= binomial_below n u k.
Proof.
  intros Hu Hv. induction n; intros [|k]; try apply Rle_refl; [rewrite !below_none; lra|].
  rewrite !below_step. generalize (IHn k) (IHn (S k)) (below_rises n u k (S k) ltac:(lra) ltac:(lia)). nra.
Qed.

Lemma Pr_count {X} (D : distribution X) event n k :
  Pr (iid D n) (fun s => count s event < k)%nat = binomial_below n (rate D event) k.
Proof.
  assert (Hzero : forall m, Pr (iid D m) (fun s => count s event < 0)%nat = 0).
  { intros m. apply Rle_antisym; [apply Pr_never; [lra|lia]|apply Pr_unit]. }
  revert k. induction n; intros [|k]; try apply Hzero.
  - unfold Pr. rewrite E_iid_0, below_none. indicators; [easy|]. unfold count in *. simpl in *. lia.
  - rewrite below_step, <- !IHn. set (fewer := Pr _ (fun s => _ < k)%nat). set (same := Pr (iid D n) _).
    unfold Pr. rewrite E_iid_S, (E_affine D _ (fun x => bit (event x)) (fun _ => 0) same (fewer - same) 0).
    + unfold rate. ring.
    + intros x. transitivity (if event x then fewer else same); [|destruct (event x); simpl; ring].
      unfold count. simpl. destruct (event x); [|easy]. apply E_ext. intros s. unfold count. simpl.
      indicators; easy || lia.
Qed.

Lemma below_at_most_1 n u k : 0 <= u <= 1 -> binomial_below n u k <= 1.
Proof.
  intros Hu. revert k. induction n; intros [|k]; try apply Rle_0_1; [rewrite below_none; lra|].
  rewrite below_step. generalize (IHn k) (IHn (S k)). nra.
Qed.

(** A p-value is at most eta with probability at most eta. *)
Lemma p_value {X} (D : distribution X) (K : X -> nat) eta : 0 <= eta ->
  Pr D (fun x => Pr D (fun y => K y < S (K x))%nat <= eta) <= eta.
Proof.
  intros Heta. set (small k := Pr D (fun y => K y < S k)%nat <= eta).
  assert (H : forall m, Pr D (fun x => (K x < m)%nat /\ small (K x)) <= eta).
  { induction m; [apply Pr_never; [easy|lia]|]. destruct (classic (small m)) as [Hm|Hm].
    - apply (Pr_implies _ _ _ _ Hm). tauto.
    - apply (Pr_implies _ _ _ _ IHm). intros x [? Hx]. split; [|easy].
      destruct (Nat.eq_dec (K x) m) as [<-|]; [easy|lia]. }
  destruct (always_bounded D (fun k x => K x = k)) as [most Hmost].
  apply (Pr_implies_on _ _ _ _ _ Hmost (H (S most))). intros x (k & ? & ?); [eauto|]. split; [lia|easy].
Qed.

Lemma rate_valid {X} (D : distribution X) event n eta : 0 < eta ->
  Pr (iid D n) (fun s => too_low (rate_limit (length s) (count s event) eta) (rate D event)) <= eta.
Proof.
  intros Heta. pose proof (rate_unit D event).
  apply (Pr_implies_on _ _ _ _ _ (iid_length D n) (p_value _ (fun s => count s event) eta ltac:(lra))).
  intros s -> (U & [?|[? HU]] & ?); [lra|]. rewrite Pr_count. rewrite Nat.add_1_r in HU.
  eapply Rle_trans; [apply below_falls|apply HU]; lra.
Qed.

(** Counting more ones than there are is safe. *)
Lemma rate_limit_fewer n j k eta U : (j <= k)%nat -> rate_limit n k eta U -> rate_limit n j eta U.
Proof.
  intros Hj [?|[? H]]; [now left|]. destruct (Rle_dec 1 U); [now left|right].
  split; [easy|]. eapply Rle_trans; [apply below_rises|apply H]; [lra|lia].
Qed.
