(** Finitely supported distributions, independent samples, and conditioning. *)
From Tamecert Require Export Sums.

(** A list of (probability, value). A value may occur twice. *)
Record distribution (X : Type) := {
  atoms : list (R * X);
  atoms_nonneg : forall atom, In atom atoms -> 0 <= fst atom;
  atoms_total : sum atoms fst = 1;
}.
Arguments atoms {X}.

Definition E {X} (D : distribution X) (f : X -> R) : R := sum (atoms D) (fun atom => fst atom * f (snd atom)).
Definition Pr {X} (D : distribution X) (event : X -> Prop) : R := E D (fun x => indicator (event x)).
Definition always {X} (D : distribution X) (P : X -> Prop) := forall atom, In atom (atoms D) -> P (snd atom).
Definition bit (b : bool) : R := if b then 1 else 0.
Definition rate {X} (D : distribution X) (event : X -> bool) : R := E D (fun x => bit (event x)).

Section Expectation.
Context {X : Type} (D : distribution X).

Lemma E_le_on P f g : always D P -> (forall x, P x -> f x <= g x) -> E D f <= E D g.
Proof. intros HP H. apply sum_le. intros a Ha. apply Rmult_le_compat_l; [now apply (atoms_nonneg _ D)|auto]. Qed.

Lemma E_le f g : (forall x, f x <= g x) -> E D f <= E D g.
Proof. intros H. apply (E_le_on (fun _ => True)); [easy|auto]. Qed.

Lemma E_ext_on P f g : always D P -> (forall x, P x -> f x = g x) -> E D f = E D g.
Proof. intros HP H. apply sum_ext. intros a Ha. rewrite H; auto. Qed.

Lemma E_ext f g : (forall x, f x = g x) -> E D f = E D g.
Proof. intros H. apply sum_ext. intros a Ha. now rewrite H. Qed.

Lemma E_plus f g : E D (fun x => f x + g x) = E D f + E D g.
Proof. unfold E. rewrite <- sum_plus. apply sum_ext. intros. lra. Qed.

Lemma E_scale c f : E D (fun x => c * f x) = c * E D f.
Proof. unfold E. rewrite <- sum_scale. apply sum_ext. intros. lra. Qed.

Lemma E_const c : E D (fun _ => c) = c.
Proof.
  transitivity (c * sum (atoms D) fst); [|rewrite atoms_total; lra].
  rewrite <- sum_scale. apply sum_ext. intros. lra.
Qed.

Lemma E_affine f g h a b c : (forall x, f x = a + b * g x + c * h x) -> E D f = a + b * E D g + c * E D h.
Proof. intros H. now rewrite (E_ext _ _ H), !E_plus, !E_scale, E_const. Qed.

Lemma E_complement f : E D (fun x => 1 - f x) = 1 - E D f.
Proof. rewrite (E_affine _ f f 1 (-1) 0); intros; lra. Qed.

Lemma E_at_least c f : (forall x, c <= f x) -> c <= E D f.
Proof. intros H. rewrite <- (E_const c). now apply E_le. Qed.

Lemma E_at_most c f : (forall x, f x <= c) -> E D f <= c.
Proof. intros H. rewrite <- (E_const c). now apply E_le. Qed.

Lemma E_unit f : (forall x, 0 <= f x <= 1) -> 0 <= E D f <= 1.
Proof. intros H. split; [apply E_at_least|apply E_at_most]; apply H. Qed.

Lemma E_sum {A} (l : list A) f : E D (fun x => sum l (f x)) = sum l (fun i => E D (fun x => f x i)).
Proof. induction l; simpl; [apply E_const|]. now rewrite E_plus, IHl. Qed.

Lemma E_null f g : (forall x, 0 <= f x) -> E D f = 0 -> (forall x, f x = 0 -> g x = 0) -> E D g = 0.
Proof.
  unfold E. intros Hf H Hg. pose proof (atoms_nonneg _ D) as Hw.
  induction (atoms D) as [|[w x] l IH]; simpl in *; [easy|].
  assert (0 <= w * f x) by (apply Rmult_le_pos; [apply (Hw (w, x))|]; auto).
  assert (0 <= sum l (fun a => fst a * f (snd a))) by (apply sum_nonneg; intros; apply Rmult_le_pos; auto).
  rewrite IH by (auto; lra).
  destruct (Rmult_integral w (f x)) as [->|Hx]; [| |rewrite (Hg _ Hx)]; lra.
Qed.

Lemma rate_unit event : 0 <= rate D event <= 1.
Proof. apply E_unit. intros x. destruct (event x); simpl; lra. Qed.

Lemma Pr_unit P : 0 <= Pr D P <= 1.
Proof. apply E_unit. intros. indicators; lra. Qed.

Lemma Pr_le_on (S P Q : X -> Prop) : always D S -> (forall x, S x -> P x -> Q x) -> Pr D P <= Pr D Q.
Proof. intros HS H. apply (E_le_on S); [easy|]. intros. indicators; try lra. exfalso. auto. Qed.

Lemma Pr_implies_on (S P Q : X -> Prop) eta :
  always D S -> Pr D Q <= eta -> (forall x, S x -> P x -> Q x) -> Pr D P <= eta.
Proof. intros HS HQ H. pose proof (Pr_le_on S P Q HS H). lra. Qed.

Lemma Pr_implies (P Q : X -> Prop) eta : Pr D Q <= eta -> (forall x, P x -> Q x) -> Pr D P <= eta.
Proof. intros HQ H. now apply (Pr_implies_on (fun _ => True) P Q); auto. Qed.

Lemma Pr_never (P : X -> Prop) eta : 0 <= eta -> (forall x, ~ P x) -> Pr D P <= eta.
Proof. intros ? H. apply E_at_most. intros x. indicators; [now destruct (H x)|lra]. Qed.

Lemma Pr_either (P A B : X -> Prop) a b eta :
  Pr D A <= a -> Pr D B <= b -> a + b <= eta -> (forall x, P x -> A x \/ B x) -> Pr D P <= eta.
Proof.
  intros HA HB Hab H. apply Rle_trans with (Pr D A + Pr D B); [|lra].
  unfold Pr. rewrite <- E_plus. apply E_le. intros x. specialize (H x). indicators; try lra. tauto.
Qed.

Lemma Pr_union {I} (l : list I) (A : I -> X -> Prop) eta :
  (forall i, In i l -> Pr D (A i) <= eta) -> Pr D (fun x => exists i, In i l /\ A i x) <= size l * eta.
Proof.
  induction l as [|i l IH]; intros H.
  - apply Pr_never; [unfold size; simpl; lra|firstorder].
  - eapply Pr_either; [apply (H i); now left|apply IH; firstorder|rewrite size_cons; lra|].
    intros x (k & [<-|?] & ?); eauto.
Qed.

Lemma Pr_any j (A : nat -> X -> Prop) eta : 0 <= eta ->
  (forall i, (i < j)%nat -> Pr D (A i) <= eta / INR j) -> Pr D (fun x => exists i, (i < j)%nat /\ A i x) <= eta.
Proof.
  intros ? H. destruct (Nat.eq_dec j 0) as [->|Hj]; [apply Pr_never; [easy|intros x (i & ? & _); lia]|].
  replace eta with (size (seq 0 j) * (eta / INR j)) by (rewrite size_seq; field; now apply not_0_INR).
  eapply Pr_implies; [apply (Pr_union _ A); intros i Hi%in_seq; apply H; lia|].
  intros x (i & ? & ?). exists i. rewrite in_seq. split; [lia|easy].
Qed.

Lemma Pr_null f : (forall x, 0 <= f x) -> E D f = 0 -> Pr D (fun x => 0 < f x) = 0.
Proof. intros Hf H. apply (E_null f); auto. intros. indicators; lra. Qed.

(** Finitely many values need only finitely many witnesses. *)
Lemma always_bounded (P : nat -> X -> Prop) :
  exists most, always D (fun x => (exists k, P k x) -> exists k, (k <= most)%nat /\ P k x).
Proof.
  unfold always. induction (atoms D) as [|a l [most IH]]; [now exists O|].
  destruct (classic (exists k, P k (snd a))) as [[k Hk]|Hno].
  - exists (k + most)%nat. intros b [<-|Hb] H; [exists k|destruct (IH b Hb H) as (i & ? & ?); exists i];
      (split; [lia|easy]).
  - exists most. intros b [<-|Hb]; [tauto|auto].
Qed.

Lemma always_weaken (P Q : X -> Prop) : always D P -> (forall x, P x -> Q x) -> always D Q.
Proof. unfold always. auto. Qed.
End Expectation.

#[global] Instance E_proper {X} (D : distribution X) : Proper (pointwise_relation X eq ==> eq) (E D).
Proof. intros f g. apply E_ext. Qed.

Lemma E_swap {X Y} (A : distribution X) (B : distribution Y) f :
  E A (fun x => E B (f x)) = E B (fun y => E A (fun x => f x y)).
Proof. unfold E at 2 3. rewrite E_sum. apply sum_ext. intros. apply E_scale. Qed.

Definition certain {X} (x : X) : distribution X.
Proof. refine {| atoms := [(1, x)] |}; simpl; [intros a [<-|[]]; simpl|]; lra. Defined.

(** Draws x from [D], and then from [next x]. *)
Definition bind {X Y} (D : distribution X) (next : X -> distribution Y) : distribution Y.
Proof.
  refine {| atoms := flat_map (fun a => map (fun b => (fst a * fst b, snd b)) (atoms (next (snd a)))) (atoms D) |}.
  - intros c (a & Ha & (b & <- & Hb)%in_map_iff)%in_flat_map. apply Rmult_le_pos; eapply atoms_nonneg; eauto.
  - rewrite sum_flat_map, <- (atoms_total _ D). apply sum_ext. intros a _.
    rewrite sum_map. simpl. rewrite sum_scale, atoms_total. lra.
Defined.

Definition image {X Y} (f : X -> Y) (D : distribution X) : distribution Y := bind D (fun x => certain (f x)).

(** A sample of n independent draws. *)
Fixpoint iid {X} (D : distribution X) (n : nat) : distribution (list X) :=
  match n with O => certain [] | S m => bind D (fun x => image (cons x) (iid D m)) end.

(** Two independent draws. *)
Definition both {X Y} (A : distribution X) (B : distribution Y) : distribution (X * Y) :=
  bind A (fun x => image (pair x) B).

Lemma E_certain {X} (x : X) f : E (certain x) f = f x.
Proof. unfold E. simpl. lra. Qed.

Lemma E_bind {X Y} D (next : X -> distribution Y) f : E (bind D next) f = E D (fun x => E (next x) f).
Proof.
  unfold E. simpl. rewrite sum_flat_map. apply sum_ext. intros a _.
  rewrite sum_map, <- sum_scale. apply sum_ext. intros. simpl. lra.
Qed.

Lemma E_image {X Y} (g : X -> Y) D f : E (image g D) f = E D (fun x => f (g x)).
Proof. unfold image. rewrite E_bind. apply E_ext. intros. apply E_certain. Qed.

Lemma E_both {X Y} (A : distribution X) (B : distribution Y) f :
  E (both A B) f = E A (fun x => E B (fun y => f (x, y))).
Proof. unfold both. rewrite E_bind. apply E_ext. intros. apply E_image. Qed.

Lemma E_iid_0 {X} (D : distribution X) f : E (iid D 0) f = f [].
Proof. apply E_certain. Qed.

Lemma E_iid_S {X} (D : distribution X) n f : E (iid D (S n)) f = E D (fun x => E (iid D n) (fun s => f (x :: s))).
Proof. simpl. rewrite E_bind. apply E_ext. intros. apply E_image. Qed.

Lemma always_certain {X} (x : X) (P : X -> Prop) : P x -> always (certain x) P.
Proof. now intros H a [<-|[]]. Qed.

Lemma always_bind {X Y} D (next : X -> distribution Y) (P : X -> Prop) Q :
  always D P -> (forall x, P x -> always (next x) Q) -> always (bind D next) Q.
Proof. intros HP H c (a & Ha & (b & <- & Hb)%in_map_iff)%in_flat_map. apply (H _ (HP a Ha) b Hb). Qed.

Lemma always_image {X Y} (g : X -> Y) D (P : X -> Prop) (Q : Y -> Prop) :
  always D P -> (forall x, P x -> Q (g x)) -> always (image g D) Q.
Proof. intros HP H. apply (always_bind _ _ P); [easy|]. intros. apply always_certain. auto. Qed.

Lemma iid_length {X} (D : distribution X) n : always (iid D n) (fun s => length s = n).
Proof.
  induction n; [now apply always_certain|].
  apply (always_bind _ _ (fun _ => True)); [easy|]. intros x _. apply (always_image _ _ _ _ IHn). simpl. auto.
Qed.

Lemma E_iid_sum {X} (D : distribution X) n f : E (iid D n) (fun s => sum s f) = INR n * E D f.
Proof.
  induction n; [rewrite E_iid_0; simpl; lra|].
  rewrite E_iid_S, S_INR. simpl. setoid_rewrite E_plus. setoid_rewrite E_const.
  rewrite E_plus, E_const, IHn. lra.
Qed.

Lemma E_iid_mean {X} (D : distribution X) n f : (0 < n)%nat -> E (iid D n) (fun s => mean s f) = E D f.
Proof.
  intros Hn%lt_0_INR. rewrite (E_ext_on _ _ _ (fun s => / INR n * sum s f) (iid_length D n)).
  - rewrite E_scale, E_iid_sum. field. lra.
  - intros s <-. unfold mean, size. lra.
Qed.

(** * Conditioning *)

Definition restricted {X} (D : distribution X) (meets : X -> bool) (possible : 0 < rate D meets) : distribution X.
Proof.
  refine {| atoms := map (fun a => (fst a * bit (meets (snd a)) / rate D meets, snd a)) (atoms D) |}.
  - intros b (a & <- & Ha%atoms_nonneg)%in_map_iff. apply div_nonneg; [destruct (meets _); simpl|]; lra.
  - rewrite sum_map. transitivity (/ rate D meets * rate D meets); [|field; lra].
    unfold rate at 3, E. rewrite <- sum_scale. apply sum_ext. intros. simpl. lra.
Defined.

(** The distribution of a draw that meets a condition. If none can, it is [D]. *)
Definition given {X} (D : distribution X) (meets : X -> bool) : distribution X :=
  match Rlt_dec 0 (rate D meets) with left possible => restricted D meets possible | right _ => D end.

Lemma E_given {X} (D : distribution X) meets f : E D (fun x => bit (meets x) * f x) = rate D meets * E (given D meets) f.
Proof.
  unfold given. destruct (Rlt_dec _ _) as [H|H].
  - unfold E. simpl. rewrite sum_map, <- sum_scale. apply sum_ext. intros. simpl. field. lra.
  - assert (Hzero : rate D meets = 0) by (pose proof (rate_unit D meets); lra).
    rewrite Hzero, Rmult_0_l. apply (E_null D (fun x => bit (meets x))); [|easy|intros x ->; lra].
    intros x. destruct (meets x); simpl; lra.
Qed.

(** * Taking one draw out of a sample *)

(** Each element, with the others. *)
Fixpoint picks {X} (l : list X) : list (X * list X) :=
  match l with [] => [] | x :: rest => (x, rest) :: map (fun p => (fst p, x :: snd p)) (picks rest) end.

Lemma picks_perm {X} (l : list X) p : In p (picks l) -> Permutation l (fst p :: snd p).
Proof.
  revert p. induction l; simpl; [easy|]. intros p [<-|(q & <- & Hq)%in_map_iff]; simpl; [easy|].
  rewrite perm_swap. constructor. auto.
Qed.

Lemma sum_picks {X} (l : list X) f : sum (picks l) (fun p => f (fst p)) = sum l f.
Proof. induction l; simpl; [|rewrite sum_map; simpl]; lra. Qed.

Lemma E_picks {X} (D : distribution X) n f :
  E (iid D (S n)) (fun s => sum (picks s) f) = INR (S n) * E D (fun x => E (iid D n) (fun s => f (x, s))).
Proof.
  revert f. induction n; intros f; rewrite E_iid_S.
  - setoid_rewrite E_iid_0. simpl. rewrite E_plus, E_const. lra.
  - cbn [picks sum]. setoid_rewrite sum_map. setoid_rewrite E_plus. setoid_rewrite IHn.
    rewrite E_plus, E_scale, (S_INR (S n)). cbn [fst snd]. rewrite (E_swap D D). setoid_rewrite E_iid_S. lra.
Qed.
