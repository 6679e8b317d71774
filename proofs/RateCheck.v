(** Decides the rate rule in integers. The terms are taken relative to the k-th, so no factorial or logarithm is needed:
    those up to k are summed rounding up, and those after it rounding down, until the first are at most eta of all. *)
From Tamecert Require Export Rational Rate.

Lemma floor_bounds x y : (0 < y)%Z -> IZR (x / y) * IZR y <= IZR x <= IZR (x / y + 1) * IZR y.
Proof.
  intros H. rewrite <- !mult_IZR. pose proof (Z.mul_div_le x y H). pose proof (Z.mul_succ_div_gt x y H).
  split; apply IZR_le; lia.
Qed.

Section Terms.
(** The rate is a / (a + c). *)
Context (n a c : Z).

Definition negligible : Z := Eval compute in (2 ^ 28)%Z.

(** At least the sum of the terms up to j, where t is at least the j-th. Earlier terms are smaller. *)
Fixpoint up_to (fuel : nat) (j t : Z) : Z :=
  match fuel with
  | S more =>
      if ((j <=? 0) || (t <=? negligible))%Z then (j + 1) * t else t + up_to more (j - 1) (j * c * t / ((n - j + 1) * a) + 1)
  | O => (j + 1) * t
  end%Z.

(** Whether the terms after j add up to [needed], where t is at most the j-th. *)
Fixpoint reaches (fuel : nat) (j t needed : Z) : bool :=
  match fuel with
  | S more =>
      let next := ((n - j) * a * t / ((j + 1) * c))%Z in
      if (needed <=? next)%Z then true else if (next <=? 0)%Z then false else reaches more (j + 1) next (needed - next)
  | O => false
  end.

Context (m : nat) (u scale : R).
Hypotheses (Hn : n = Z.of_nat m) (Ha : (0 < a)%Z) (Hc : (0 < c)%Z) (Hu : u = IZR a / (IZR a + IZR c)) (Hscale : 0 <= scale).

Lemma rate_inside : 0 < u < 1.
Proof.
  pose proof (IZR_lt _ _ Ha). pose proof (IZR_lt _ _ Hc).
  assert (u * (IZR a + IZR c) = IZR a) by (rewrite Hu; field; lra). nra.
Qed.

Lemma term_nonneg j : 0 <= scale * binomial m u j.
Proof. pose proof rate_inside. apply Rmult_le_pos; [easy|apply binomial_nonneg; lra]. Qed.

Lemma term_ratio j :
  scale * binomial m u (S j) * IZR ((Z.of_nat j + 1) * c) = scale * binomial m u j * IZR ((n - Z.of_nat j) * a).
Proof.
  pose proof (IZR_lt _ _ Ha). pose proof (IZR_lt _ _ Hc).
  rewrite Hn, !mult_IZR, plus_IZR, minus_IZR, <- !INR_IZR_INZ. unfold binomial.
  transitivity (scale * ((INR j + 1) * choose m (S j)) * (u ^ S j * (1 - u) ^ (m - S j) * IZR c)); [ring|].
  destruct (le_lt_dec m j).
  - transitivity (scale * ((INR m - INR j) * choose m j) * (u ^ j * (1 - u) ^ (m - j) * IZR a)); [|ring].
    rewrite <- choose_next, choose_above by lia. ring.
  - rewrite choose_next. replace (m - j)%nat with (S (m - S j)) by lia. simpl.
    generalize (u ^ j) ((1 - u) ^ (m - S j)). intros. rewrite Hu. field. lra.
Qed.

Lemma terms_rise j : (Z.of_nat j * (a + c) <= n * a)%Z ->
  scale * binomial_below m u (S j) <= IZR (Z.of_nat j + 1) * (scale * binomial m u j).
Proof.
  induction j; intros Hj; [unfold binomial_below; simpl; lra|]. specialize (IHj ltac:(nia)).
  assert (Hrise : scale * binomial m u j <= scale * binomial m u (S j)).
  { pose proof (term_ratio j). pose proof (term_nonneg j).
    pose proof (IZR_le ((Z.of_nat j + 1) * c) ((n - Z.of_nat j) * a) ltac:(nia)).
    pose proof (IZR_lt 0 ((Z.of_nat j + 1) * c) ltac:(nia)). nra. }
  rewrite below_S. rewrite plus_IZR, <- INR_IZR_INZ in *. rewrite S_INR. pose proof (pos_INR j). nra.
Qed.

Lemma up_to_above fuel : forall j t, (Z.of_nat j * (a + c) <= n * a)%Z -> scale * binomial m u j <= IZR t ->
  scale * binomial_below m u (S j) <= IZR (up_to fuel (Z.of_nat j) t).
Proof.
  assert (Hstop : forall j t, (Z.of_nat j * (a + c) <= n * a)%Z -> scale * binomial m u j <= IZR t ->
    scale * binomial_below m u (S j) <= IZR ((Z.of_nat j + 1) * t)).
  { intros j t Hj%terms_rise Ht. rewrite mult_IZR. pose proof (IZR_le 0 (Z.of_nat j + 1) ltac:(lia)). nra. }
  induction fuel; intros j t Hj Ht; cbn [up_to]; [auto|].
  destruct (Z.leb_spec (Z.of_nat j) 0); [simpl; auto|]. destruct (t <=? negligible)%Z; cbn [orb]; [auto|].
  destruct j; [lia|]. rewrite below_S, plus_IZR, Rmult_plus_distr_l, Rplus_comm. apply Rplus_le_compat; [easy|].
  replace (Z.of_nat (S j) - 1)%Z with (Z.of_nat j) by lia. apply IHfuel; [nia|].
  replace (n - Z.of_nat (S j) + 1)%Z with (n - Z.of_nat j)%Z by lia. replace (Z.of_nat (S j)) with (Z.of_nat j + 1)%Z by lia.
  assert (Hpos : (0 < (n - Z.of_nat j) * a)%Z) by nia.
  destruct (floor_bounds ((Z.of_nat j + 1) * c * t) _ Hpos) as [_ Hfloor]. rewrite (mult_IZR _ t) in Hfloor.
  apply (Rmult_le_reg_r _ _ _ (IZR_lt _ _ Hpos)). rewrite <- term_ratio.
  pose proof (IZR_lt 0 ((Z.of_nat j + 1) * c) ltac:(nia)). nra.
Qed.

Lemma reaches_below fuel : forall j t needed, (0 <= t)%Z -> (j <= m)%nat -> IZR t <= scale * binomial m u j ->
  reaches fuel (Z.of_nat j) t needed = true -> IZR needed <= scale * (1 - binomial_below m u (S j)).
Proof.
  induction fuel; intros j t needed Ht0 Hj Ht; cbn [reaches]; [easy|].
  assert (Hpos : (0 < (Z.of_nat j + 1) * c)%Z) by nia.
  destruct (floor_bounds ((n - Z.of_nat j) * a * t) _ Hpos) as [Hfloor _]. rewrite (mult_IZR _ t) in Hfloor.
  set (next := (_ / _)%Z) in *.
  assert (Hnext : IZR next <= scale * binomial m u (S j)).
  { apply (Rmult_le_reg_r _ _ _ (IZR_lt _ _ Hpos)). rewrite term_ratio.
    pose proof (IZR_le 0 ((n - Z.of_nat j) * a) ltac:(nia)). nra. }
  pose proof (below_S m u (S j)) as Hstep. pose proof rate_inside.
  destruct (Z.leb_spec needed next) as [Hdone%IZR_le|_].
  - intros _. pose proof (below_at_most_1 m u (S (S j)) ltac:(lra)). nra.
  - destruct (Z.leb_spec next 0) as [|Hmore]; [easy|]. replace (Z.of_nat j + 1)%Z with (Z.of_nat (S j)) by lia.
    intros Hrest%IHfuel; [rewrite minus_IZR in Hrest; nra|lia| |easy].
    destruct (le_lt_dec (S j) m); [easy|]. apply IZR_lt in Hmore.
    unfold binomial in Hnext. rewrite choose_above in Hnext by easy. lra.
Qed.
End Terms.

Definition first_term : Z := Eval compute in (2 ^ 104)%Z.

Definition rate_check (n k : Z) (eta U : Q) : bool :=
  if Qle_b 1 U then true else
  let a := Qnum U in
  let c := (Zpos (Qden U) - a)%Z in
  if ((0 <=? k) && (0 <=? n) && (0 <? a) && (0 <? c) && (k * (a + c) <=? n * a) && (0 <? Qnum eta))%Z then
    let fuel := Z.to_nat (40 * Z.sqrt n + 4000) in
    let low := up_to n a c fuel k first_term in
    reaches n a c fuel k first_term (low * (Zpos (Qden eta) - Qnum eta) / Qnum eta + 1)
  else false.

Lemma rate_check_sound n k eta U : rate_check n k eta U = true -> rate_limit (Z.to_nat n) (Z.to_nat k) (Q2R eta) (Q2R U).
Proof.
  unfold rate_check. destruct (Qle_spec 1 U) as [H|_]; [left; now rewrite Q2R_whole in H|].
  set (a := Qnum U). set (c := (_ - a)%Z). generalize (Z.to_nat (40 * Z.sqrt n + 4000)). intros fuel.
  destruct (_ && _) eqn:Hall; [|easy]. rewrite !andb_true_iff, !Z.leb_le, !Z.ltb_lt in Hall.
  destruct Hall as (((((Hk & Hn) & Ha) & Hc) & Hmode) & Heta). intros Hreach. right.
  assert (Hu : Q2R U = IZR a / (IZR a + IZR c)) by (rewrite <- plus_IZR; unfold Q2R, Rdiv, c; do 3 f_equal; lia).
  pose proof (rate_inside a c _ Ha Hc Hu) as Hin. split; [lra|]. rewrite Nat.add_1_r.
  rewrite <- (Z2Nat.id k Hk) in Hreach, Hmode.
  set (m := Z.to_nat n) in *. set (j := Z.to_nat k) in *. assert (Hm : n = Z.of_nat m) by (unfold m; lia).
  assert (Hj : (j <= m)%nat) by nia.
  assert (Hterm : 0 < binomial m (Q2R U) j) by (repeat apply Rmult_lt_0_compat; [now apply choose_pos|apply pow_lt; lra..]).
  set (scale := IZR first_term / binomial m (Q2R U) j).
  assert (Hscale : 0 < scale) by (apply Rdiv_lt_0_compat; [now apply IZR_lt|easy]).
  assert (Hfirst : scale * binomial m (Q2R U) j = IZR first_term) by (unfold scale; field; lra).
  pose proof (up_to_above n a c m _ scale Hm Ha Hc Hu ltac:(lra) fuel j first_term Hmode ltac:(lra)) as Hlow.
  apply (reaches_below n a c m _ scale Hm Ha Hc Hu ltac:(lra)) in Hreach; [|easy|easy|lra].
  set (low := up_to _ _ _ _ _ _) in *. set (F := binomial_below _ _ _) in *.
  destruct (floor_bounds (low * (Zpos (Qden eta) - Qnum eta)) _ Heta) as [_ Hneeded].
  rewrite mult_IZR, minus_IZR in Hneeded. apply IZR_lt in Heta. apply le_div; [now apply IZR_lt|].
  pose proof (below_at_most_1 m (Q2R U) (S j) ltac:(lra)) as HF. fold F in HF.
  pose proof (IZR_lt 0 (Zpos (Qden eta)) eq_refl).
  set (top := IZR (Qnum eta)) in *. set (bottom := IZR (Zpos (Qden eta))) in *.
  destruct (Rle_dec top bottom); [|nra]. apply (Rmult_le_reg_l scale); [easy|].
  assert (scale * F * (bottom - top) <= scale * (1 - F) * top) by nra. lra.
Qed.
