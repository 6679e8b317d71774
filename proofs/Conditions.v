(** The draws that meet a condition are an independent sample, also once each draw's group is known. *)
From Tamecert Require Export Probability.

Section Conditions.
Context {X : Type}.

(** In a sample from [S], the draws that meet [a] and [b] are, at any sizes, two independent samples from [D] given each. *)
Definition splits (S : distribution (list X)) (D : distribution X) (a b : X -> bool) : Prop := forall eta f,
  (forall j k, E (iid (given D a) j) (fun xs => E (iid (given D b) k) (f xs)) <= eta) ->
  E S (fun s => f (filter a s) (filter b s)) <= eta.

Definition drawn_from (S : distribution (list X)) (D : distribution X) (meets : X -> bool) : Prop := forall a b,
  (forall x, a x && b x = false) -> (forall x, a x || b x = true -> meets x = true) -> splits S D a b.

Lemma Pr_filter {S D meets} : drawn_from S D meets -> forall (event : list X -> Prop) eta,
  (forall m, Pr (iid (given D meets) m) event <= eta) -> Pr S (fun s => event (filter meets s)) <= eta.
Proof.
  intros HS event eta H. refine (HS meets (fun _ => false) _ _ eta (fun xs _ => indicator (event xs)) _).
  - intros. apply andb_false_r.
  - intros x. now rewrite orb_false_r.
  - intros j k. setoid_rewrite E_const. apply H.
Qed.

(** One independent draw from each. *)
Fixpoint independent (each : list (distribution X)) : distribution (list X) :=
  match each with [] => certain [] | D :: more => bind D (fun x => image (cons x) (independent more)) end.

Lemma E_independent D more f : E (independent (D :: more)) f = E D (fun x => E (independent more) (fun s => f (x :: s))).
Proof. simpl. rewrite E_bind. apply E_ext. intros. apply E_image. Qed.

(** [C] and [D] are the same, given [a]. *)
Definition alike (D : distribution X) (a : X -> bool) (C : distribution X) : Prop :=
  forall f, E C (fun x => bit (a x) * f x) = rate C a * E (given D a) f.

Lemma independent_splits D a b each : (forall x, a x && b x = false) ->
  (forall C, In C each -> alike D a C /\ alike D b C) -> splits (independent each) D a b.
Proof.
  intros Hab. induction each as [|C each IH]; intros Halike eta f H.
  { generalize (H O O). cbn [independent]. now rewrite !E_iid_0, E_certain. }
  destruct (Halike C (or_introl eq_refl)) as [HCa HCb]. set (neither x := negb (a x || b x)).
  assert (Htotal : rate C a + rate C b + rate C neither = 1).
  { unfold rate. rewrite <- !E_plus, <- (E_const C 1). apply E_ext. intros x. unfold neither.
    specialize (Hab x). destruct (a x), (b x); simpl; easy || lra. }
  set (next xs ys := rate C a * E (given D a) (fun x => f (x :: xs) ys)
    + rate C b * E (given D b) (fun y => f xs (y :: ys)) + rate C neither * f xs ys).
  rewrite E_independent, E_swap, (E_ext _ _ (fun s => next (filter a s) (filter b s))).
  - apply IH; [intros; apply Halike; now right|]. intros j k. unfold next.
    repeat setoid_rewrite E_plus. repeat setoid_rewrite E_scale.
    pose proof (H (S j) k) as Ha. pose proof (H j (S k)) as Hb. pose proof (H j k) as Hc.
    rewrite E_iid_S, E_swap in Ha. setoid_rewrite (E_swap (given D a)) in Ha.
    setoid_rewrite E_iid_S in Hb. setoid_rewrite (E_swap (given D b)) in Hb.
    apply Rle_trans with (rate C a * eta + rate C b * eta + rate C neither * eta); [|nra].
    repeat apply Rplus_le_compat; (apply Rmult_le_compat_l; [apply rate_unit|assumption]).
  - intros s. unfold next. rewrite <- HCa, <- HCb, Rmult_comm. unfold rate. rewrite <- E_scale, <- !E_plus.
    apply E_ext. intros x. unfold neither. specialize (Hab x). simpl. destruct (a x), (b x); simpl; easy || lra.
Qed.

Lemma iid_drawn_from D n meets : drawn_from (iid D n) D meets.
Proof.
  intros a b Hab _. replace (iid D n) with (independent (repeat D n)) by (induction n; simpl; [|rewrite IHn]; easy).
  apply independent_splits; [easy|]. intros C ->%repeat_spec. split; intros f; apply E_given.
Qed.

Context (D : distribution X) (group : X -> nat).

Definition is_in (g : nat) (x : X) : bool := Nat.eqb (group x) g.
(** A sample whose draws are known to be in these groups. *)
Definition in_groups (seen : list nat) : distribution (list X) := independent (map (fun g => given D (is_in g)) seen).

Lemma group_alike a g h : (forall x, a x = true -> group x = g) -> alike D a (given D (is_in h)).
Proof.
  intros Ha. destruct (Rlt_dec 0 (rate D (is_in h))) as [Hh|Hh].
  2: { unfold given. destruct (Rlt_dec _ _); [easy|]. intros f. apply E_given. }
  assert (H : forall f, rate D (is_in h) * E (given D (is_in h)) (fun x => bit (a x) * f x)
    = bit (Nat.eqb g h) * (rate D a * E (given D a) f)).
  { intros f. rewrite <- !E_given, <- E_scale. apply E_ext. intros x. specialize (Ha x). unfold is_in.
    destruct (a x); [now rewrite Ha|simpl; lra]. }
  intros f. apply (Rmult_eq_reg_l (rate D (is_in h))); [|lra]. specialize (H (fun _ => 1)) as Hone.
  setoid_rewrite Rmult_1_r in Hone. rewrite E_const in Hone. rewrite H, <- (Rmult_assoc (rate D (is_in h))).
  unfold rate at 3. rewrite Hone. ring.
Qed.

Lemma groups_drawn_from seen meets g : (forall x, meets x = true -> group x = g) -> drawn_from (in_groups seen) D meets.
Proof.
  intros Hg a b Hab Hmeets. apply independent_splits; [easy|]. intros C (h & <- & _)%in_map_iff.
  split; apply (group_alike _ g); intros x Hx; apply Hg, Hmeets; rewrite Hx; auto using orb_true_r.
Qed.

Lemma E_on_possible_groups f h : (forall x, 0 < rate D (is_in (group x)) -> f x = h x) -> E D f = E D h.
Proof.
  intros H. apply sum_ext. intros a Ha. destruct (atoms_nonneg _ D a Ha) as [Hpos| <-]; [|lra]. rewrite H; [easy|].
  apply (Rlt_le_trans _ _ _ Hpos). unfold rate, E. destruct (in_split _ _ Ha) as (before & after & Hsplit).
  set (term b := fst b * bit (is_in (group (snd a)) (snd b))).
  assert (Hterm : forall b, In b (atoms D) -> 0 <= term b)
    by (intros b Hb%atoms_nonneg; unfold term; destruct (is_in _ _); simpl; lra).
  rewrite Hsplit in *. rewrite sum_app. cbn [sum].
  assert (term a = fst a) by (unfold term, is_in; rewrite Nat.eqb_refl; simpl; lra).
  assert (0 <= sum before term /\ 0 <= sum after term) by (split; apply sum_nonneg; auto with datatypes). lra.
Qed.

(** A draw is a draw of its group, and then of one within that group. *)
Lemma E_by_group f : E D (fun x => f (group x) x) = E D (fun x => E (given D (is_in (group x))) (f (group x))).
Proof.
  set (part y := f (group y) y / rate D (is_in (group y))).
  transitivity (E D (fun y => E D (fun x => part y * bit (is_in (group y) x)))).
  - apply E_on_possible_groups. intros y Hy. rewrite E_scale. fold (rate D (is_in (group y))). unfold part. field. lra.
  - rewrite E_swap. apply E_on_possible_groups. intros x Hx. apply (Rmult_eq_reg_l (rate D (is_in (group x)))); [|lra].
    rewrite <- E_given, <- E_scale. apply E_ext. intros y. unfold is_in at 2 3, part. rewrite (Nat.eqb_sym (group x)).
    destruct (Nat.eqb_spec (group y) (group x)) as [->|]; simpl; [field|]; lra.
Qed.

Lemma E_by_groups n : forall f,
  E (iid D n) (fun s => f (map group s) s) = E (iid D n) (fun s => E (in_groups (map group s)) (f (map group s))).
Proof.
  induction n; intros f; [rewrite !E_iid_0; symmetry; apply E_certain|]. rewrite !E_iid_S. cbn [map].
  rewrite (E_by_group (fun g x => E (iid D n) (fun s => f (g :: map group s) (x :: s)))). apply E_ext. intros x.
  unfold in_groups. cbn [map]. setoid_rewrite E_independent. rewrite (E_swap (iid D n)). apply E_ext. intros y.
  apply (IHn (fun seen s => f (group x :: seen) (y :: s))).
Qed.
End Conditions.
