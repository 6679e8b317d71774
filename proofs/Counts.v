(** A leaf's counts as a certificate states them, what they say of a sample, and the check of an end against them. *)
From Tamecert Require Export Leaves RateCheck MeanCheck.

Inductive counts :=
| RateCounts (count copies ones : Z)
(** [over] and [champion_over] count errors above the scale. *)
| MeanCounts (count copies : Z) (mean variance : Q) (over champion_over : Z)
| RankingCounts (positives positive_copies negatives negative_copies : Z) (mean squares products : Q)
| CalibrationCounts (count copies : Z) (error brier : Q)
(** A loss is stated by ceilings, and has only an upper end. *)
| ErrorsAtMost (count copies errors : Z)
| MomentsAtMost (count copies : Z) (mean variance : Q)
| LossAtMost (count : Z) (mean : Q).

(** A stated mean is rounded to the nearest 10^-12. *)
Definition near (x : R) (stated : Q) : Prop := Q2R stated - 6 / 10 ^ 13 <= x <= Q2R stated + 6 / 10 ^ 13.

(** The counts are those of the sample. Nothing is asked of [copies]: the discount only widens a bound. *)
Definition describes {X} (m : meaning X) (s : list X) (c : counts) : Prop :=
  let draws := filter (meets m) s in
  let has n (l : list X) := n = Z.of_nat (length l) in
  match c with
  | RateCounts n _ ones => has n draws /\ ones = Z.of_nat (count draws (happens m))
  | MeanCounts n _ mu v _ _ => has n draws /\ near (mean draws (value m)) mu /\ near (variance draws (value m)) v
  | RankingCounts positives _ negatives _ mu squares products =>
      has positives (filter (in_class m) s) /\ has negatives (filter (out_of_class m) s) /\
      smaller_first (filter (in_class m) s) (filter (out_of_class m) s) (kernel m) (fun xs ys g =>
        exists t, (forall x y, g x y ^ 2 <= t x y) /\
          near (pair_mean xs ys g) mu /\ near (pair_mean xs ys t) squares /\ near (pair_products xs ys g t) products)
  | CalibrationCounts n _ error b =>
      has n draws /\ near (calibration_error (mean draws) (gap m)) error /\ near (mean draws (brier m)) b
  | ErrorsAtMost n _ errors => has n draws /\ (Z.of_nat (count draws (happens m)) <= errors)%Z
  | MomentsAtMost n _ mu v => has n draws /\ mean draws (value m) <= Q2R mu /\ variance draws (value m) <= Q2R v
  | LossAtMost n mu => has n draws /\ mean draws (value m) <= Q2R mu
  end.

Definition Qoriented (e : side) (x : Q) : Q := match e with Lower => 1 - x | Upper => x end.
Definition rounding : Q := 1 / 1000000000000.

Definition possible (n copies : Z) : bool := ((1 <=? n) && (n <=? copies))%Z.

Definition discounted_rate_check (n copies k : Z) (eta U : Q) : bool :=
  let fewer := discounted n copies in
  possible n copies && rate_check n k eta U &&
  if (fewer =? n)%Z then true else rate_check fewer ((k * fewer + n - 1) / n) eta U.

Definition discounted_mean_check (n copies : Z) (mu v eta U : Q) : bool :=
  possible n copies && mean_check (discounted n copies) mu v eta 0 U.

Definition ranking_check (n n_copies N N_copies : Z) (mu squares products : Q) (e : side) (eta U : Q) : bool :=
  let r := inject_Z (Z.max 1 (Z.min (N / n) (discounted N N_copies / discounted n n_copies))) in
  let v := (Qgreater 0 (squares / r + (1 - 1 / r) * products - mu * mu) + 2 * rounding)%Q in
  possible n n_copies && possible N N_copies && Qle_b 0 mu && Qle_b mu 1 &&
  mean_check (Z.min (discounted n n_copies) (discounted N N_copies)) (Qoriented e mu + rounding) v eta 1 U.

(** [U] is the upper end of the value, or for a lower end that of 1 less it. *)
Definition limit_check (k : kind) (c : counts) (e : side) (eta U : Q) : bool :=
  match k, c, e with
  | RateLeaf, RateCounts n copies ones, _ =>
      discounted_rate_check n copies (match e with Upper => ones | Lower => n - ones end) eta U
  | MeanLeaf, MeanCounts n copies mu v _ _, _ => discounted_mean_check n copies (Qoriented e mu + rounding) (v + rounding) eta U
  | RankingLeaf, RankingCounts p p_copies n n_copies mu squares products, _ =>
      if (p <=? n)%Z then ranking_check p p_copies n n_copies mu squares products e eta U
      else ranking_check n n_copies p p_copies mu squares products e eta U
  | CalibrationLeaf, CalibrationCounts n copies error b, _ =>
      discounted_mean_check n copies (Qoriented e ((1 + error) / 2) + rounding) (b / 4 + rounding)
        (match e with Upper => eta | Lower => eta / 1024 end) U
  | RateLeaf, ErrorsAtMost n copies errors, Upper => discounted_rate_check n copies errors eta U
  | MeanLeaf, MomentsAtMost n copies mu v, Upper => discounted_mean_check n copies mu v eta U
  | HoeffdingLeaf, LossAtMost n mu, Upper => hoeffding_check n mu eta U
  | _, _, _ => false
  end.

Definition leaf_check (k : kind) (c : counts) (e : side) (eta bound : Q) : bool :=
  if Qle_b 1 (Qoriented e bound) then true else limit_check k c e eta (Qoriented e bound).

Lemma Q2R_oriented e x : Q2R (Qoriented e x) = oriented e (Q2R x).
Proof. destruct e; simpl; now facts. Qed.

Lemma Q2R_rounding : Q2R rounding = 1 / 10 ^ 12.
Proof. unfold rounding. facts. lra. Qed.

#[export] Hint Rewrite Q2R_oriented Q2R_rounding : to_reals.

Lemma possible_size {X} (l : list X) copies : possible (Z.of_nat (length l)) copies = true ->
  0 < size l /\ IZR (discounted (Z.of_nat (length l)) copies) <= size l.
Proof.
  unfold possible, size. intros H. facts. split; [apply lt_0_INR; lia|].
  rewrite INR_IZR_INZ. apply IZR_le, discounted_fewer. lia.
Qed.

Lemma discounted_rate_sound n j k copies eta U : discounted_rate_check (Z.of_nat n) copies k eta U = true ->
  (Z.of_nat j <= k)%Z -> rate_limit n j (Q2R eta) (Q2R U).
Proof.
  intros [[_ H%rate_check_sound]%andb_prop _]%andb_prop Hj. rewrite Nat2Z.id in H. revert H. apply rate_limit_fewer. lia.
Qed.

Lemma discounted_mean_sound {X} (l : list X) copies mu v eta U m w :
  discounted_mean_check (Z.of_nat (length l)) copies mu v eta U = true ->
  (0 < size l -> m <= Q2R mu /\ w <= Q2R v) -> mean_limit (size l) m w (Q2R eta) (Q2R U).
Proof.
  intros [[Hl Hn]%possible_size H%mean_check_sound]%andb_prop [? ?]; [easy|]. rewrite no_extra in H.
  revert H. now apply mean_limit_weaken.
Qed.

Lemma ranking_check_sound {X} (xs ys : list X) g t xs_copies ys_copies mu squares products e eta U :
  ranking_check (Z.of_nat (length xs)) xs_copies (Z.of_nat (length ys)) ys_copies mu squares products e eta U = true ->
  (length xs <= length ys)%nat -> (forall x y, g x y ^ 2 <= t x y) ->
  near (pair_mean xs ys g) mu -> near (pair_mean xs ys t) squares -> near (pair_products xs ys g t) products ->
  ranking_limit xs ys (fun a b => oriented e (g a b)) (Q2R eta) (Q2R U).
Proof.
  unfold ranking_check. set (r := Z.max 1 _).
  intros [[[[[Hxs Hfewer]%possible_size _]%andb_prop H0]%andb_prop H1]%andb_prop H%mean_check_sound]%andb_prop Hle Ht Hmu Hsq Hpr.
  assert (Hsizes : 0 < size xs <= size ys) by (split; [easy|now apply le_INR]). apply (INR_lt 0) in Hxs.
  destruct (blocks_fit (length xs) (length ys) ltac:(lia)) as [Hblocks _].
  right. split; [easy|].
  assert (Hr : (0 < Z.to_nat r <= length ys / length xs)%nat) by (unfold r; rewrite <- Nat2Z.inj_div; lia).
  pose proof (pair_variance_rises xs ys Hsizes g t _ _ Hr (proj2 Hblocks) Ht) as Hv.
  rewrite (INR_IZR_INZ (Z.to_nat r)), Z2Nat.id in Hv by lia. pose proof (IZR_le 1 r ltac:(lia)) as Hr1. clearbody r.
  facts. revert H. unfold near in *. apply mean_limit_weaken.
  - eapply Rle_trans; [apply IZR_le, Z.le_min_l|easy].
  - destruct e; cbn [oriented]; [rewrite pair_mean_complement by easy|change (fun a b => g a b) with g]; lra.
  - apply Rle_trans with (pair_variance xs ys (IZR r) g t);
      [destruct e; cbn [oriented]; [rewrite pair_variance_complement|]; easy|].
    eapply Rle_trans; [|apply Rplus_le_compat_r, Rmax_r]. unfold pair_variance.
    assert (Hw : 0 <= 1 / IZR r <= 1) by (split; [apply div_nonneg|apply div_le]; lra).
    assert (Q2R mu * Q2R mu - pair_mean xs ys g ^ 2 <= 12 / 10 ^ 13)
      by (generalize (pow2_ge_0 (Q2R mu - pair_mean xs ys g)); nra).
    assert (1 / IZR r * (pair_mean xs ys t - Q2R squares) <= 1 / IZR r * (6 / 10 ^ 13)) by (apply Rmult_le_compat_l; lra).
    assert ((1 - 1 / IZR r) * (pair_products xs ys g t - Q2R products) <= (1 - 1 / IZR r) * (6 / 10 ^ 13))
      by (apply Rmult_le_compat_l; lra).
    lra.
Qed.

Lemma count_others {X} (l : list X) event : (count l (fun x => negb (event x)) + count l event = length l)%nat.
Proof. unfold count. induction l as [|x l IH]; simpl; [easy|]. destruct (event x); simpl; lia. Qed.

Lemma leaf_check_sound {X} (m : meaning X) s k c e eta bound :
  describes m s c -> leaf_check k c e eta bound = true -> leaf_gives m s k e (Q2R eta) (Q2R bound).
Proof.
  unfold leaf_check, leaf_gives. rewrite <- Q2R_oriented. generalize (Qoriented e bound). intros U Hc.
  destruct (Qle_spec 1 U) as [H|_].
  { intros _. rewrite Q2R_whole in H. unfold smaller_first. destruct k; try destruct (_ <=? _)%nat; now left. }
  destruct k, c; try discriminate; cbn [limit_check]; cbn [describes] in Hc; unfold near in *; destruct Hc as [-> Hc].
  - intros H. apply (discounted_rate_sound _ _ _ _ _ _ H).
    pose proof (count_others (filter (meets m) s) (happens m)). destruct e; lia.
  - destruct e; [easy|]. intros H. now apply (discounted_rate_sound _ _ _ _ _ _ H).
  - intros H. apply (discounted_mean_sound _ _ _ _ _ _ _ _ H). intros Hs. clear H. autorewrite with to_reals.
    destruct e; cbn [oriented]; [rewrite mean_complement, variance_complement by easy|change (fun d => value m d) with (value m)]; lra.
  - destruct e; [easy|]. intros H. now apply (discounted_mean_sound _ _ _ _ _ _ _ _ H).
  - destruct e; [easy|]. intros H. unfold size. rewrite INR_IZR_INZ. now apply (hoeffding_check_sound _ _ _ _ _ H).
  - destruct Hc as [-> Hc]. unfold smaller_first in *.
    destruct (Nat.leb_spec (length (filter (in_class m) s)) (length (filter (out_of_class m) s))),
      (Z.leb_spec (Z.of_nat (length (filter (in_class m) s))) (Z.of_nat (length (filter (out_of_class m) s)))); try lia;
      destruct Hc as (t & ? & ? & ? & ?); intros Hcheck; eapply ranking_check_sound; eauto; lia.
  - intros H. replace (match e with Upper => Q2R eta | Lower => _ end)
      with (Q2R (match e with Upper => eta | Lower => eta / 1024 end)) by (destruct e; now autorewrite with to_reals).
    apply (discounted_mean_sound _ _ _ _ _ _ _ _ H). intros _. clear H. autorewrite with to_reals. destruct e; cbn [oriented]; lra.
Qed.
