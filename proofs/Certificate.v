(** What an export states, and how it proves that by computation. *)
From Tamecert Require Export Check Metrics.

(** On every sample with these counts, whatever its draws are, the rules give this end. *)
Definition end_follows (stated : leaves) (q : quantity) (e : side) (eta : Q) (bound : option Q) : Prop :=
  forall b, bound = Some b -> forall X (W : name -> meaning X) s, attested W stated s -> gives W s q e (Q2R eta) (Q2R b).

Definition interval_follows (test : setting) (stated : leaves) (q : quantity) (lower upper : option Q) : Prop :=
  end_follows stated q Lower (end_eta test) lower /\ end_follows stated q Upper (end_eta test) upper.

Definition loss_follows (test : setting) (stated : leaves) (k : kind) (bound : Q) : Prop :=
  end_follows stated (Leaf k (loss_name All)) Upper (loss_eta test) (Some bound).

Definition part_follows (test : setting) (stated : leaves) (k : kind) (part : N) (bound : Q) : Prop :=
  (part < parts test)%N /\ end_follows stated (Leaf k (loss_name (Part part))) Upper (part_eta test) (Some bound).

Definition goal (asked : request) (e : side) : option Q := match e with Lower => at_least asked | Upper => at_most asked end.

(** An interval follows that wholly satisfies the goals. *)
Definition goals_met (test : setting) (stated : leaves) (asked : request) : Prop :=
  forall e target, goal asked e = Some target ->
    exists b, end_follows stated (overall test asked) e (end_eta test) (Some b) /\ safe e (Q2R b) (Q2R target).

Lemma end_by stated q e eta d : check stated q e eta d = true -> end_follows stated q e eta (bound_of d).
Proof. intros H b Hb X W s Hs. now apply (check_sound stated W s Hs q e eta d). Qed.

Lemma interval_by test stated q lower upper :
  check stated q Lower (end_eta test) lower && check stated q Upper (end_eta test) upper = true ->
  interval_follows test stated q (bound_of lower) (bound_of upper).
Proof. intros [? ?]%andb_prop. split; now apply end_by. Qed.

Definition leaf_step (k : kind) (bound : Q) : derivation := Step (fst (rule_of (Leaf k (loss_name All)))) (Some bound) [].

Lemma loss_by test stated k bound :
  check stated (Leaf k (loss_name All)) Upper (loss_eta test) (leaf_step k bound) = true -> loss_follows test stated k bound.
Proof. apply end_by. Qed.

Lemma part_by test stated k part bound :
  (part <? parts test)%N && check stated (Leaf k (loss_name (Part part))) Upper (part_eta test) (leaf_step k bound) = true ->
  part_follows test stated k part bound.
Proof. intros [?%N.ltb_lt H%end_by]%andb_prop. now split. Qed.

Definition satisfies (asked : request) (e : side) (bound : option Q) : bool :=
  match goal asked e with Some target => finite bound (fun b => Qsafe e b target) | None => true end.

Lemma goals_by {test stated asked lower upper} : interval_follows test stated (overall test asked) lower upper ->
  satisfies asked Lower lower && satisfies asked Upper upper = true -> goals_met test stated asked.
Proof.
  unfold satisfies. intros [Hlower Hupper] [Hl Hu]%andb_prop [] target Hgoal; rewrite Hgoal in *;
    [destruct (finite_true _ _ Hl) as (b & -> & ?%Qsafe_true)|destruct (finite_true _ _ Hu) as (b & -> & ?%Qsafe_true)]; eauto.
Qed.

(** The test runs once, when the kernel checks the proof. *)
Ltac by_computation := vm_cast_no_check (eq_refl true).

Lemma Q2R_loss_eta test : Q2R (loss_eta test) = Q2R (delta test) / IZR (Zpos (tries test)).
Proof. unfold loss_eta. now facts. Qed.

Lemma loss_eta_pos test : 0 < Q2R (delta test) -> 0 < Q2R (loss_eta test).
Proof. intros. rewrite Q2R_loss_eta. apply Rdiv_lt_0_compat; [easy|now apply IZR_lt]. Qed.

Lemma Q2R_end_eta test : Q2R (end_eta test) = Q2R (loss_eta test) / 2.
Proof. unfold end_eta. now facts. Qed.

Lemma end_valid {X} (W : name -> meaning X) D n q e eta : 0 < Q2R eta ->
  mostly (iid D n) (Q2R eta) (fun s => forall stated b,
    attested W stated s -> end_follows stated q e eta (Some b) -> safe e (truth W D q) (Q2R b)).
Proof.
  intros Heta. apply (mostly_one _ _ _ _ (gives_valid W D n q e _ Heta)). intros s H stated b Hs Hb. now apply H, Hb.
Qed.
