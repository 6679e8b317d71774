(** Replays the derivation of one end, in exact fractions. What it passes, the rules give. *)
From Tamecert Require Export Quantity Counts.

(** [None] is an infinite end, which claims nothing. *)
Inductive derivation := Step (rule : Rule.t) (bound : option Q) (premises : list derivation).
Definition bound_of (d : derivation) : option Q := let 'Step _ bound _ := d in bound.
Definition premise (d : derivation) (i : nat) : derivation :=
  let 'Step _ _ premises := d in nth i premises (Step Rule.unbounded None []).

Definition leaves := list (name * counts).

Definition attested {X} (W : name -> meaning X) (stated : leaves) (s : list X) : Prop :=
  forall n c, In (n, c) stated -> describes (W n) s c.

Definition counts_of (stated : leaves) (n : name) : option counts :=
  option_map snd (find (fun leaf => if same_name (fst leaf) n then true else false) stated).

Definition rule_of (q : quantity) : Rule.t * nat :=
  match q with
  | Leaf RateLeaf _ => (Rule.rate, 0) | Leaf MeanLeaf _ => (Rule.mean, 0) | Leaf HoeffdingLeaf _ => (Rule.hoeffding, 0)
  | Leaf RankingLeaf _ => (Rule.ranking, 0) | Leaf CalibrationLeaf _ => (Rule.calibration, 0)
  | Unbounded _ => (Rule.unbounded, 0) | Range _ _ => (Rule.range, 0)
  | Complement _ => (Rule.complement, 1) | PositivePart _ => (Rule.positive_part, 1)
  | Map Signed _ => (Rule.signed, 1) | Map F1 _ => (Rule.f1, 1) | Map Root _ => (Rule.root, 1)
  | Map (Times _) _ => (Rule.times, 1) | Map (Scale _) _ => (Rule.scale, 1)
  | Average j _ => (Rule.average, j) | Extreme Lower j _ => (Rule.least, j) | Extreme Upper j _ => (Rule.greatest, j)
  | Difference _ _ => (Rule.difference, 2) | Ratio _ _ => (Rule.ratio, 2) | Share _ _ => (Rule.share, 2)
  | Paired _ _ => (Rule.paired, 2)
  end%nat.

Definition has_shape (q : quantity) (d : derivation) : bool :=
  let 'Step rule _ premises := d in Rule.t_beq rule (fst (rule_of q)) && (length premises =? snd (rule_of q))%nat.

Definition finite (bound : option Q) (test : Q -> bool) : bool := match bound with Some x => test x | None => false end.
Definition or_zero (bound : option Q) : Q := match bound with Some x => x | None => 0 end.
Definition Qnat (j : nat) : Q := inject_Z (Z.of_nat j).
Definition Qsum (l : list nat) (f : nat -> Q) : Q := fold_right (fun i rest => Qred (f i + rest)) 0%Q l.
Definition Qwidest (e : side) : Q := match e with Lower => 0 | Upper => 1 end.
Definition Qouter (e : side) (p : Q) : side :=
  if match e with Upper => Qlt_b p (1 / 2) | Lower => Qlt_b (1 / 2) p end then Lower else Upper.

Definition root_check (e : side) (a b : Q) : bool :=
  match e with Upper => Qle_b 0 b && Qle_b a (b * b) | Lower => Qle_b b 0 || Qle_b (b * b) a end.

Section Check.
Context (stated : leaves).

(** No end may hide a measured error above the scale. That is the format's demand, and no part of validity. *)
Fixpoint hides_nothing (q : quantity) (e : side) : bool :=
  match q with
  | Map _ a | Share a _ => hides_nothing a e
  | Leaf _ n =>
      match counts_of stated n with
      | Some (MeanCounts _ _ _ _ over champion_over) => (match e with Upper => over | Lower => champion_over end =? 0)%Z
      | _ => false
      end
  | _ => false
  end.

(** Whether [b] follows in one step from the premises' bounds [x]. *)
Definition step_check (q : quantity) (e : side) (eta : Q) (x : nat -> option Q) (b : Q) : bool :=
  let first := finite (x 0%nat) in
  let two test := first (fun x0 => finite (x 1%nat) (test x0)) in
  match q with
  | Leaf k n => match counts_of stated n with Some c => leaf_check k c e eta b | None => false end
  | Unbounded _ | Range _ None => false
  | Range _ (Some (low, high)) => Qle_b low high && Qsafe e (match e with Lower => low | Upper => high end) b
  | Complement _ => first (fun a => Qsafe e (1 - a) b)
  | PositivePart _ => same e Lower && Qle_b b 0 || first (fun a => Qsafe e (Qgreater 0 a) b)
  | Map Signed inner => first (fun a => in_unit inner && Qsafe e (2 * Qclamp a - 1) b)
  | Map F1 inner => first (fun a => in_unit inner && Qsafe e (2 * Qclamp a / (1 + Qclamp a)) b)
  | Map Root inner => first (fun a => in_unit inner && root_check e (Qclamp a) b)
  | Map (Times c) _ => first (fun a => Qle_b 0 c && Qsafe e (c * a) b)
  | Map (Scale c) inner => first (fun a => Qle_b 0 c && Qsafe e (c * a) b && hides_nothing inner e)
  | Average j _ =>
      in_unit q && all_below j (fun i => finite (x i) (fun _ => true)) &&
      Qsafe e (Qsum (seq 0 j) (fun i => Qclamp (or_zero (x i))) / Qnat j) b
  | Extreme toward j _ =>
      let covers i := finite (x i) (fun a => Qsafe e a b) in
      if same toward e then (0 <? j)%nat && all_below j covers else existsb covers (seq 0 j)
  | Difference _ _ => two (fun a c => Qsafe e (a - c) b)
  | Ratio _ _ => Qsafe e (Qwidest e) b || two (fun a c => Qlt_b 0 c && Qsafe e (Qclamp (a / c)) b)
  | Share p q => two (fun a c => in_unit p && in_unit q &&
      Qsafe e (if Qlt_b 0 (Qclamp a + Qclamp c) then Qclamp a / (Qclamp a + Qclamp c) else Qwidest e) b)
  | Paired p q => two (fun a c => in_unit p && in_unit q && Qsafe e ((2 * Qclamp a - 1) * Qclamp c) b)
  end.

Fixpoint check (q : quantity) (e : side) (eta : Q) (d : derivation) : bool :=
  let first := premise d 0 in
  let second := premise d 1 in
  has_shape q d &&
  match q with
  | Leaf _ _ | Unbounded _ | Range _ _ => true
  | Complement a => check a (other e) eta first
  | PositivePart a | Map _ a => check a e eta first
  | Average j each => all_below j (fun i => check (each i) e (eta / Qnat j) (premise d i))
  | Extreme toward j each => all_below j (fun i => check (each i) e (if same toward e then eta else eta / Qnat j) (premise d i))
  | Difference a b | Ratio a b | Share a b => check a e (eta / 2) first && check b (other e) (eta / 2) second
  | Paired p q => check p e (eta * 9 / 10) first && check q (Qouter e (or_zero (bound_of first))) (eta / 10) second
  end &&
  match bound_of d with Some b => step_check q e eta (fun i => bound_of (premise d i)) b | None => true end.

Lemma finite_true bound test : finite bound test = true -> exists x, bound = Some x /\ test x = true.
Proof. destruct bound; [eauto|easy]. Qed.

Lemma Q2R_nat j : Q2R (Qnat j) = INR j.
Proof. unfold Qnat. now rewrite Q2R_Z, INR_IZR_INZ. Qed.

Lemma Q2R_sum l f : Q2R (Qsum l f) = sum l (fun i => Q2R (f i)).
Proof. induction l; [apply Q2R_whole|]. cbn [Qsum fold_right sum]. now rewrite Q2R_red, Q2R_plus, <- IHl. Qed.

Lemma Q2R_widest e : Q2R (Qwidest e) = widest e.
Proof. destruct e; apply Q2R_whole. Qed.

#[local] Hint Rewrite Q2R_nat Q2R_sum Q2R_widest : to_reals.

Lemma Qouter_outer e p : Qouter e p = outer e (Q2R p).
Proof.
  unfold Qouter, outer. destruct e; [destruct (Qlt_spec (1 / 2) p)|destruct (Qlt_spec p (1 / 2))]; facts;
    destruct (Rlt_dec _ _); easy || lra.
Qed.

Lemma root_check_sound e a b : 0 <= Q2R a -> root_check e a b = true -> safe e (sqrt (Q2R a)) (Q2R b).
Proof.
  intros Ha. pose proof (sqrt_pos (Q2R a)). pose proof (sqrt_sqrt _ Ha).
  destruct e; [intros [?|?]%orb_prop|intros Hb; cbn [root_check] in Hb]; facts; simpl; nra.
Qed.

Ltac premises :=
  repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H; destruct H
  | H : finite _ _ = true |- _ => apply finite_true in H; destruct H as (? & ? & ?)
  | IH : forall e eta d b, check ?q e eta d = true -> _, H : check ?q _ _ ?d = true, B : bound_of ?d = Some _ |- _ =>
      apply (fun H => IH _ _ _ _ H B) in H; try rewrite B in *
  end; facts.

Lemma check_sound {X} (W : name -> meaning X) s : attested W stated s -> forall q e eta d b,
  check q e eta d = true -> bound_of d = Some b -> gives W s q e (Q2R eta) (Q2R b).
Proof.
  intros Hs.
  induction q as [k l|l|l ends|a IH|a IH|f a IH|j each IH|toward j each IH|a IHa c IHc|a IHa c IHc|a IHa c IHc|p IHp q IHq];
    intros e eta d b Hcheck Hb; cbn [check] in Hcheck; rewrite Hb in Hcheck;
    apply andb_prop in Hcheck; destruct Hcheck as [[_ Hpremises]%andb_prop Hstep]; cbn [step_check] in Hstep; cbn [gives].
  - unfold counts_of in Hstep. destruct (find _ _) as [[n c]|] eqn:Hfind; [|easy].
    apply find_some in Hfind. destruct Hfind as [Hin Hname]. cbn [fst] in Hname. destruct (same_name n l) as [->|]; [|easy].
    apply (leaf_check_sound _ _ _ _ _ _ _ (Hs _ _ Hin) Hstep).
  - easy.
  - destruct ends as [[low high]|]; [|easy]. now facts.
  - premises. eauto.
  - apply orb_prop in Hstep. destruct Hstep; premises; [left; now destruct e|eauto].
  - destruct f; premises; cbn [apply]; eauto. split; [easy|]. eexists. split; [eassumption|].
    rewrite <- Q2R_clamp. apply root_check_sound; [rewrite Q2R_clamp; apply clamp_unit|easy].
  - apply andb_prop in Hstep. destruct Hstep as [[Hunit Hfinite]%andb_prop Hsafe]. split; [easy|].
    exists (fun i => Q2R (or_zero (bound_of (premise d i)))). split.
    + intros i Hi. destruct (finite_true _ _ (all_below_spec _ _ Hfinite i Hi)) as (x & Hx & _).
      pose proof (IH i _ _ _ _ (all_below_spec _ _ Hpremises i Hi) Hx). rewrite Hx. now facts.
    + facts. unfold average, mean. rewrite size_seq. now setoid_rewrite Q2R_clamp in Hsafe.
  - pose proof (fun i Hi x => IH i _ _ _ x (all_below_spec _ _ Hpremises i Hi)) as Heach. clear IH Hpremises.
    destruct (same toward e).
    + apply andb_prop in Hstep. destruct Hstep as [Hj%Nat.ltb_lt Hall]. split; [easy|]. intros i Hi.
      destruct (finite_true _ _ (all_below_spec _ _ Hall i Hi)) as (x & ? & ?%Qsafe_true). eauto.
    + apply existsb_exists in Hstep. destruct Hstep as (i & Hi%in_seq & (x & Hx & ?%Qsafe_true)%finite_true).
      specialize (Heach i ltac:(lia) x Hx). exists i, (Q2R x). facts. split; [lia|easy].
  - premises. eauto.
  - apply orb_prop in Hstep. destruct Hstep; premises; [now left|right].
    do 2 eexists. repeat (split; [eassumption|]). unfold ratio_end. now destruct (Rlt_dec _ _).
  - premises. split; [now apply andb_true_intro|]. do 2 eexists. repeat (split; [eassumption|]). unfold share_end, share.
    match goal with H : context [Qlt_b ?a ?b] |- _ => destruct (Qlt_spec a b) end; facts; destruct (Rlt_dec _ _); easy || lra.
  - premises. split; [now apply andb_true_intro|]. do 2 eexists. split; [eassumption|]. rewrite <- Qouter_outer. eauto.
Qed.
End Check.
