(** A quantity is a tree of closure steps over leaves. Whatever end its rules give is valid. *)
From Coq Require Export QArith Qreals.
From Tamecert Require Export Names Leaves.
#[global] Open Scope R_scope.

Inductive rising := Signed | F1 | Root | Times (factor : Q) | Scale (factor : Q).

Inductive quantity :=
| Leaf (k : kind) (n : name)
| Unbounded (n : name)
| Range (n : name) (ends : option (Q * Q))
| Complement (a : quantity)
| PositivePart (a : quantity)
| Map (f : rising) (a : quantity)
| Average (j : nat) (each : nat -> quantity)
| Extreme (toward : side) (j : nat) (each : nat -> quantity)
| Difference (a b : quantity)
| Ratio (a b : quantity)
| Share (a b : quantity)
| Paired (p q : quantity).

Definition apply (f : rising) (a : R) : R :=
  match f with
  | Signed => 2 * a - 1
  | F1 => 2 * a / (1 + a)
  | Root => sqrt a
  | Times c | Scale c => Q2R c * a
  end.

Definition all_below (j : nat) (test : nat -> bool) : bool := forallb test (seq 0 j).

(** By its shape, its true value lies in [0, 1]. *)
Fixpoint in_unit (q : quantity) : bool :=
  match q with
  | Leaf _ _ => true
  | Complement a | Map (F1 | Root) a => in_unit a
  | Map (Times c) a => Qle_bool 0 c && Qle_bool c 1 && in_unit a
  | Average j each => (0 <? j)%nat && all_below j (fun i => in_unit (each i))
  | Share a b => in_unit a && in_unit b
  | _ => false
  end.

Fixpoint every_leaf (P : name -> Prop) (q : quantity) : Prop :=
  match q with
  | Leaf _ n => P n
  | Unbounded _ | Range _ _ => True
  | Complement a | PositivePart a | Map _ a => every_leaf P a
  | Average j each | Extreme _ j each => forall i, (i < j)%nat -> every_leaf P (each i)
  | Difference a b | Ratio a b | Share a b | Paired a b => every_leaf P a /\ every_leaf P b
  end.

Lemma every_leaf_weaken (P Q : name -> Prop) q : (forall n, P n -> Q n) -> every_leaf P q -> every_leaf Q q.
Proof. intros H. induction q; simpl; intuition. Qed.

Lemma every_leaf_any (P : name -> Prop) q : (forall n, P n) -> every_leaf P q.
Proof. intros H. induction q; simpl; auto. Qed.

Section Quantity.
Context {X : Type} (W : name -> meaning X).

Fixpoint truth (D : distribution X) (q : quantity) : R :=
  match q with
  | Leaf k n => leaf_truth (W n) D k
  | Unbounded n | Range n None => unknown (W n)
  | Range n (Some (low, high)) => Rmax (Q2R low) (Rmin (unknown (W n)) (Q2R high))
  | Complement a => 1 - truth D a
  | PositivePart a => Rmax 0 (truth D a)
  | Map f a => apply f (truth D a)
  | Average j each => average j (fun i => truth D (each i))
  | Extreme toward j each => extreme toward j (fun i => truth D (each i))
  | Difference a b => truth D a - truth D b
  | Ratio a b => ratio (truth D a) (truth D b)
  | Share a b => share (truth D a) (truth D b)
  | Paired p q => (2 * truth D p - 1) * truth D q
  end.

(** On the sample [s], the rules give [bound] as the end [e] at eta. Compare the table of derivations in the format. *)
Fixpoint gives (s : list X) (q : quantity) (e : side) (eta bound : R) : Prop :=
  match q with
  | Leaf k n => leaf_gives (W n) s k e eta bound
  | Unbounded _ | Range _ None => False
  | Range _ (Some (low, high)) => Q2R low <= Q2R high /\ safe e (Q2R (match e with Lower => low | Upper => high end)) bound
  | Complement a => exists x, gives s a (other e) eta x /\ safe e (1 - x) bound
  | PositivePart a => e = Lower /\ bound <= 0 \/ exists x, gives s a e eta x /\ safe e (Rmax 0 x) bound
  | Map (Times c | Scale c) a => 0 <= Q2R c /\ exists x, gives s a e eta x /\ safe e (Q2R c * x) bound
  | Map f a => in_unit a = true /\ exists x, gives s a e eta x /\ safe e (apply f (clamp x)) bound
  | Average j each => in_unit q = true /\ exists x,
      (forall i, (i < j)%nat -> gives s (each i) e (eta / INR j) (x i)) /\ safe e (average j (fun i => clamp (x i))) bound
  | Extreme toward j each =>
      if same toward e then (0 < j)%nat /\ forall i, (i < j)%nat -> exists x, gives s (each i) e eta x /\ safe e x bound
      else exists i x, (i < j)%nat /\ gives s (each i) e (eta / INR j) x /\ safe e x bound
  | Difference a b => exists x y, gives s a e (eta / 2) x /\ gives s b (other e) (eta / 2) y /\ safe e (x - y) bound
  | Ratio a b => safe e (widest e) bound \/
      exists x y, gives s a e (eta / 2) x /\ gives s b (other e) (eta / 2) y /\ safe e (ratio_end e x y) bound
  | Share a b => in_unit a && in_unit b = true /\
      exists x y, gives s a e (eta / 2) x /\ gives s b (other e) (eta / 2) y /\ safe e (share_end e x y) bound
  | Paired p q => in_unit p && in_unit q = true /\ exists x y,
      gives s p e (eta * 9 / 10) x /\ gives s q (outer e x) (eta / 10) y /\ safe e ((2 * clamp x - 1) * clamp y) bound
  end.

Lemma all_below_spec j test : all_below j test = true -> forall i, (i < j)%nat -> test i = true.
Proof. unfold all_below. rewrite forallb_forall. intros H i Hi. apply H, in_seq. lia. Qed.

Lemma f1_le a b : 0 <= a <= b -> 2 * a / (1 + a) <= 2 * b / (1 + b).
Proof. intros. apply div_le_div; lra. Qed.

Lemma truth_unit D q : in_unit q = true -> 0 <= truth D q <= 1.
Proof.
  induction q as [| | |a IH| |f a IH|j each IH| | | |a IHa b IHb|]; cbn [in_unit truth]; try discriminate.
  - intros _. apply leaf_truth_unit.
  - intros H%IH. lra.
  - destruct f; try discriminate; simpl.
    + intros H%IH. split; [apply div_nonneg|apply div_le]; lra.
    + intros H%IH. split; [apply sqrt_pos|rewrite <- sqrt_1; now apply sqrt_le_1_alt].
    + intros [[H0%Qle_bool_iff%Qle_Rle H1%Qle_bool_iff%Qle_Rle]%andb_prop H%IH]%andb_prop.
      rewrite RMicromega.Q2R_0 in H0. rewrite RMicromega.Q2R_1 in H1. nra.
  - intros [Hj%Nat.ltb_lt%lt_0_INR H]%andb_prop. rewrite <- size_seq in Hj.
    rewrite <- (mean_const (seq 0 j) 0 Hj), <- (mean_const (seq 0 j) 1 Hj).
    split; apply mean_le; intros i Hi%in_seq; apply IH, (all_below_spec _ _ H); lia.
  - intros [Ha%IHa Hb%IHb]%andb_prop. now apply share_unit.
Qed.

Lemma map_safe e f a x : 0 <= a <= 1 -> safe e a x ->
  match f with Times _ | Scale _ => True | _ => safe e (apply f a) (apply f (clamp x)) end.
Proof.
  intros Ha H%clamp_safe; [|easy]. pose proof (clamp_unit x).
  destruct f, e; simpl in *; try apply f1_le; try apply sqrt_le_1_alt; easy || lra.
Qed.

Lemma gives_valid_on D S q : every_leaf (fun n => drawn_from S D (meets (W n))) q -> forall e eta, 0 < eta ->
  mostly S eta (fun s => forall bound, gives s q e eta bound -> safe e (truth D q) bound).
Proof.
  assert (Hall : forall j (each : nat -> quantity) e eta, 0 < eta ->
    (forall i, (i < j)%nat -> forall e eta, 0 < eta ->
      mostly S eta (fun s => forall x, gives s (each i) e eta x -> safe e (truth D (each i)) x)) ->
    mostly S eta (fun s => forall i, (i < j)%nat ->
      forall x, gives s (each i) e (eta / INR j) x -> safe e (truth D (each i)) x)).
  { intros j each e eta Heta IH. apply mostly_all; [lra|]. intros i Hi. apply (IH i Hi), Rdiv_lt_0_compat, lt_0_INR; [easy|lia]. }
  induction q as [k l|l|l ends|a IH|a IH|f a IH|j each IH|toward j each IH|a IHa b IHb|a IHa b IHb|a IHa b IHb|p IHp q IHq];
    intros Hleaves e eta Heta; cbn [gives truth]; cbn [every_leaf] in Hleaves.
  4-6: specialize (IH Hleaves).
  7-8: pose proof (fun i Hi => IH i (Hleaves i Hi)) as Heach.
  9-11: specialize (IHa (proj1 Hleaves)); specialize (IHb (proj2 Hleaves)).
  9-11: apply (mostly_two _ _ _ _ _ _ _ (IHa e (eta / 2) ltac:(lra)) (IHb (other e) (eta / 2) ltac:(lra))); [lra|];
    intros s Ha Hb bound.
  - now apply leaf_valid.
  - apply mostly_always; [lra|easy].
  - apply mostly_always; [lra|]. destruct ends as [[low high]|]; [|easy]. intros _ bound []. destruct e; simpl in *; clamps; lra.
  - apply (mostly_one _ _ _ _ (IH (other e) eta Heta)). intros s H bound (x & Hx%H & ?). destruct e; simpl in *; lra.
  - apply (mostly_one _ _ _ _ (IH e eta Heta)). intros s H bound [[-> ?]|(x & Hx%H & ?)]; [|destruct e]; simpl in *; clamps; lra.
  - apply (mostly_one _ _ _ _ (IH e eta Heta)). intros s H bound. pose proof (map_safe e f (truth D a)) as Hmap.
    destruct f; intros (Hok & x & Hx%H & Hbound); (eapply safe_trans; [|exact Hbound]);
      [auto using truth_unit..| |]; destruct e; simpl in *; nra.
  - apply (mostly_one _ _ _ _ (Hall j each e eta Heta Heach)). intros s H bound ([_ Hunit]%andb_prop & x & Hx & Hbound).
    eapply safe_trans; [|exact Hbound]. apply average_safe. intros i Hi.
    apply clamp_safe; [now apply truth_unit, (all_below_spec _ _ Hunit)|auto].
  - destruct (same toward e) eqn:Hsame.
    + destruct (Nat.eq_dec j 0); [apply mostly_always; [lra|intros s bound []; lia]|].
      destruct (extreme_attained toward j (fun i => truth D (each i)) ltac:(lia)) as (i & Hi & ->).
      apply (mostly_one _ _ _ _ (Heach i Hi e eta Heta)). intros s H bound [_ Hx].
      destruct (Hx i Hi) as (x & ?%H & ?). eapply safe_trans; eassumption.
    + apply (mostly_one _ _ _ _ (Hall j each e eta Heta Heach)). intros s H bound (i & x & Hi & Hx%(H i Hi) & ?).
      pose proof (extreme_beyond toward j (fun i => truth D (each i)) i Hi). destruct toward, e; simpl in *; easy || lra.
  - intros (x & y & Hx%Ha & Hy%Hb & ?). destruct e; simpl in *; lra.
  - intros [H|(x & y & Hx%Ha & Hy%Hb & H)]; (eapply safe_trans; [|exact H]); [apply widest_safe, ratio_unit|now apply ratio_safe].
  - intros ([]%andb_prop & x & y & Hx%Ha & Hy%Hb & Hbound). eapply safe_trans; [|exact Hbound].
    apply share_safe; auto using truth_unit.
  - specialize (IHp (proj1 Hleaves)). specialize (IHq (proj2 Hleaves)).
    apply (mostly_two _ _ _ _ _ _ _ (IHp e (eta * 9 / 10) ltac:(lra)) (IHq (outer e (truth D p)) (eta / 10) ltac:(lra))); [lra|].
    intros s Hp Hq bound ([]%andb_prop & x & y & Hx%Hp & Hy & Hbound). eapply safe_trans; [|exact Hbound].
    apply paired_safe; auto using truth_unit. intros Hside. apply Hq. now rewrite <- Hside.
Qed.

Lemma gives_valid D n q e eta : 0 < eta ->
  mostly (iid D n) eta (fun s => forall bound, gives s q e eta bound -> safe e (truth D q) bound).
Proof. apply gives_valid_on, every_leaf_any. intros. apply iid_drawn_from. Qed.
End Quantity.
