(** Decides the mean rule and Hoeffding's limit. *)
From Tamecert Require Export Rational Mean.
From Tamecert Require Enclosure.

(** n * kl(p, q) >= ln(1 / eta) + extra *)
Definition kl_check (n p q eta extra : Q) : bool :=
  if Qlt_b 0 eta then Enclosure.logs_reach (n * p) (p / q) (n * (1 - p)) ((1 - p) / (1 - q)) (1 / eta) extra else false.

Lemma kl_check_sound n p q eta extra : kl_check n p q eta extra = true ->
  Q2R n * kl (Q2R p) (Q2R q) >= ln (1 / (Q2R eta / exp (Q2R extra))).
Proof.
  unfold kl_check. destruct (Qlt_spec 0 eta); [|easy]. intros Hlogs%Enclosure.logs_reach_sound. facts.
  pose proof (exp_pos (Q2R extra)). replace (1 / _) with (1 / Q2R eta * exp (Q2R extra)) by (field; lra).
  rewrite ln_mult, ln_exp by (try apply Rdiv_lt_0_compat; lra). unfold kl. lra.
Qed.

Definition mean_check (n : Z) (mu v eta extra U : Q) : bool :=
  if Qle_b 1 U then true else
  let spread := Qred (v + (1 - mu) * (1 - mu)) in
  let p := Qred (v / spread) in
  let q := Qred (1 - (1 - U) * (1 - mu) / spread) in
  Qlt_b mu 1 && Qle_b 0 v && Qle_b p q && Qlt_b q 1 && kl_check (inject_Z n) p q eta extra.

Lemma mean_check_sound n mu v eta extra U : mean_check n mu v eta extra U = true ->
  mean_limit (IZR n) (Q2R mu) (Q2R v) (Q2R eta / exp (Q2R extra)) (Q2R U).
Proof.
  unfold mean_check. destruct (Qle_spec 1 U) as [H|_]; [left; now rewrite Q2R_whole in H|].
  intros [Hsides Hkl%kl_check_sound]%andb_prop. facts. right.
  replace ((1 - Q2R mu) * (1 - Q2R mu)) with ((1 - Q2R mu) ^ 2) in * by ring.
  exists (Q2R mu), (Q2R v), (1 - (1 - Q2R U) * (1 - Q2R mu) / (Q2R v + (1 - Q2R mu) ^ 2)). cbv zeta.
  repeat split; try lra. field. split; nra.
Qed.

Lemma no_extra eta : eta / exp (Q2R 0) = eta.
Proof. rewrite Q2R_whole, exp_0. lra. Qed.

Definition hoeffding_check (n : Z) (mu eta U : Q) : bool :=
  if Qle_b 1 U then true else Qle_b mu U && kl_check (inject_Z n) mu U eta 0.

Lemma hoeffding_check_sound n mu eta U m : hoeffding_check n mu eta U = true -> m <= Q2R mu ->
  hoeffding_limit (IZR n) m (Q2R eta) (Q2R U).
Proof.
  unfold hoeffding_check. destruct (Qle_spec 1 U) as [H|_]; [left; now rewrite Q2R_whole in H|].
  intros [Hmu%Qle_true Hkl%kl_check_sound]%andb_prop ?. rewrite no_extra, Q2R_Z in Hkl. right. now exists (Q2R mu).
Qed.
