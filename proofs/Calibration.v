(** The calibration rule: the mean rule, on the gaps times their signs. *)
From Tamecert Require Export Mean.

(** Every way to give a sign to the first j bins. *)
Fixpoint signings (j : nat) : list (nat -> bool) :=
  match j with
  | O => [fun _ => true]
  | S i => flat_map (fun sign => map (fun b bin => if Nat.eqb bin i then b else sign bin) [true; false]) (signings i)
  end.

Lemma signings_all j (sign : nat -> bool) :
  exists listed, In listed (signings j) /\ forall bin, (bin < j)%nat -> listed bin = sign bin.
Proof.
  induction j as [|j (listed & Hin & Hsame)]; [eexists; split; [now left|lia]|].
  exists (fun bin => if Nat.eqb bin j then sign j else listed bin). split.
  - apply in_flat_map. exists listed. split; [easy|]. destruct (sign j); simpl; auto.
  - intros bin ?. destruct (Nat.eqb_spec bin j) as [->|]; [easy|apply Hsame; lia].
Qed.

Definition signed_sum (sign : nat -> bool) (gaps : nat -> R) : R :=
  sum bins (fun bin => (if sign bin then 1 else -1) * gaps bin).

Lemma signed_sum_within sign gaps :
  - sum bins (fun bin => Rabs (gaps bin)) <= signed_sum sign gaps <= sum bins (fun bin => Rabs (gaps bin)).
Proof.
  unfold signed_sum. induction bins as [|bin l IH]; simpl; [lra|].
  destruct (sign bin); unfold Rabs at 1 3; destruct (Rcase_abs _); lra.
Qed.

Lemma signed_sum_attained gaps :
  exists sign, In sign (signings 10) /\ signed_sum sign gaps = sum bins (fun bin => Rabs (gaps bin)).
Proof.
  destruct (signings_all 10 (fun bin => if Rcase_abs (gaps bin) then false else true)) as (sign & Hin & Hsame).
  exists sign. split; [easy|]. apply sum_ext. intros bin Hbin%in_seq. rewrite Hsame by lia.
  unfold Rabs. destruct (Rcase_abs _); lra.
Qed.

Section Calibration.
Context {X : Type} (gap : nat -> X -> R) (brier : X -> R) (within : gaps_within gap brier).

Definition signed_gap (sign : nat -> bool) (x : X) : R := signed_sum sign (fun bin => gap bin x).
Definition halved (sign : nat -> bool) (x : X) : R := (1 + signed_gap sign x) / 2.

Lemma signed_gap_square sign x : signed_gap sign x ^ 2 <= brier x <= 1.
Proof. pose proof (within x). pose proof (signed_sum_within sign (fun bin => gap bin x)). unfold signed_gap. nra. Qed.

Lemma halved_unit sign x : 0 <= halved sign x <= 1.
Proof. pose proof (signed_gap_square sign x). unfold halved. nra. Qed.

Lemma E_halved D sign : E D (halved sign) = (1 + signed_sum sign (fun bin => E D (gap bin))) / 2.
Proof.
  rewrite (E_affine D _ (signed_gap sign) (fun _ => 0) (1 / 2) (1 / 2) 0) by (intros; unfold halved; lra).
  unfold signed_gap, signed_sum. rewrite E_sum. setoid_rewrite E_scale. lra.
Qed.

Lemma mean_halved s sign : 0 < size s ->
  mean s (halved sign) = (1 + signed_sum sign (fun bin => mean s (gap bin))) / 2.
Proof.
  intros Hs. rewrite (mean_affine s _ (signed_gap sign) (fun _ => 0) (1 / 2) (1 / 2) 0) by (intros; unfold halved; lra).
  enough (mean s (signed_gap sign) = signed_sum sign (fun bin => mean s (gap bin))) by lra.
  unfold mean, signed_gap, signed_sum, Rdiv. rewrite sum_swap, Rmult_comm, <- sum_scale.
  apply sum_ext. intros. rewrite sum_scale. ring.
Qed.

Lemma variance_halved s sign : 0 < size s -> variance s (halved sign) <= mean s brier / 4.
Proof.
  intros Hs. rewrite (variance_centred s _ (1 / 2) Hs). pose proof (pow2_ge_0 (mean s (halved sign) - 1 / 2)).
  enough (mean s (fun x => (halved sign x - 1 / 2) ^ 2) <= mean s (fun x => brier x / 4)).
  { rewrite (mean_affine s (fun x => brier x / 4) brier brier 0 (1 / 4) 0) in *; intros; lra. }
  apply mean_le. intros x _. pose proof (signed_gap_square sign x). unfold halved. lra.
Qed.

Lemma calibration_unit D : 0 <= (1 + calibration_error (E D) gap) / 2 <= 1.
Proof.
  destruct (signed_sum_attained (fun bin => E D (gap bin))) as (sign & _ & Hsign).
  unfold calibration_error. rewrite <- Hsign, <- E_halved. apply E_unit, halved_unit.
Qed.

Lemma mean_limit_no_draws m w m' w' eta U : 0 < eta < 1 -> mean_limit 0 m w eta U -> mean_limit 0 m' w' eta U.
Proof. intros Heta%ln_surprise [?|(mu & v & Q & H)]; [now left|cbv zeta in H; lra]. Qed.

Lemma calibration_upper_valid D n eta : 0 < eta ->
  Pr (iid D n) (fun s => too_low (mean_limit (size s) ((1 + calibration_error (mean s) gap) / 2) (mean s brier / 4) eta)
    ((1 + calibration_error (E D) gap) / 2)) <= eta.
Proof.
  intros Heta. apply Pr_large. intros Hsmall.
  destruct (signed_sum_attained (fun bin => E D (gap bin))) as (sign & _ & Hsign).
  eapply Pr_implies; [apply (mean_valid D (halved sign) n eta); [apply halved_unit|easy]|].
  intros s (U & HU & Hlow). exists U. split; [|now rewrite E_halved, Hsign].
  destruct (size_nonneg s) as [Hs|Hs]; [|rewrite <- Hs in *; now eapply mean_limit_no_draws; eauto].
  revert HU. apply mean_limit_weaken; [lra| |now apply variance_halved]. rewrite mean_halved by easy.
  pose proof (signed_sum_within sign (fun bin => mean s (gap bin))). unfold calibration_error. lra.
Qed.

Lemma calibration_lower_valid D n eta : 0 < eta ->
  Pr (iid D n) (fun s =>
    too_low (mean_limit (size s) (1 - (1 + calibration_error (mean s) gap) / 2) (mean s brier / 4) (eta / 1024))
    (1 - (1 + calibration_error (E D) gap) / 2)) <= eta.
Proof.
  intros Heta. apply Pr_large. intros Hsmall.
  apply Rle_trans with (size (signings 10) * (eta / 1024)).
  2: { unfold size. rewrite INR_IZR_INZ. replace (Z.of_nat _) with 1024%Z by reflexivity. lra. }
  eapply Pr_implies.
  { apply Pr_union. intros sign _. apply (mean_valid D (fun x => 1 - halved sign x) n (eta / 1024)); [|lra].
    intros x. pose proof (halved_unit sign x). lra. }
  intros s (U & HU & Hlow). destruct (signed_sum_attained (fun bin => mean s (gap bin))) as (sign & Hin & Hsign).
  exists sign. split; [easy|]. exists U. split.
  - destruct (size_nonneg s) as [Hs|Hs]; [|rewrite <- Hs in *; eapply mean_limit_no_draws; eauto; lra].
    rewrite mean_complement, variance_complement, mean_halved, Hsign by easy.
    revert HU. apply mean_limit_weaken; [lra|apply Rle_refl|now apply variance_halved].
  - rewrite E_complement, E_halved. pose proof (signed_sum_within sign (fun bin => E D (gap bin))).
    unfold calibration_error in Hlow. lra.
Qed.
End Calibration.
