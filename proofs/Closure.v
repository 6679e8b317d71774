(** The closure steps: each is a fact about real numbers, and a union bound. *)
From Tamecert Require Export Probability.

Inductive side := Lower | Upper.
Definition other (e : side) : side := match e with Lower => Upper | Upper => Lower end.
Definition same (e f : side) : bool := match e, f with Lower, Lower | Upper, Upper => true | _, _ => false end.

(** As an end on the side [e], [bound] is right about [truth]. *)
Definition safe (e : side) (truth bound : R) : Prop :=
  match e with Lower => bound <= truth | Upper => truth <= bound end.

(** [claim] fails with probability at most eta. *)
Definition mostly {S} (D : distribution S) (eta : R) (claim : S -> Prop) : Prop := Pr D (fun s => ~ claim s) <= eta.

Definition clamp (a : R) : R := Rmax 0 (Rmin a 1).
Definition widest (e : side) : R := match e with Lower => 0 | Upper => 1 end.
Definition average (j : nat) (a : nat -> R) : R := mean (seq 0 j) a.
(** The least of a_0 ... a_(j-1) toward [Lower], and the greatest toward [Upper]. *)
Definition extreme (toward : side) (j : nat) (a : nat -> R) : R :=
  fold_right (match toward with Lower => Rmin | Upper => Rmax end) (a O) (map a (seq 0 j)).
Definition share (a b : R) : R := a / (a + b).
Definition ratio (a b : R) : R := if Rlt_dec 0 b then clamp (a / b) else 1.
Definition share_end (e : side) (a b : R) : R :=
  if Rlt_dec 0 (clamp a + clamp b) then share (clamp a) (clamp b) else widest e.
Definition ratio_end (e : side) (a b : R) : R := if Rlt_dec 0 b then clamp (a / b) else widest e.
(** Which end of q goes with the end [p] of p, in (2p - 1) * q. *)
Definition outer (e : side) (p : R) : side :=
  match e with
  | Upper => if Rlt_dec p (1 / 2) then Lower else Upper
  | Lower => if Rlt_dec (1 / 2) p then Lower else Upper
  end.

Ltac clamps := unfold clamp, Rmax, Rmin in *; repeat destruct (Rle_dec _ _).

Lemma safe_trans e a b c : safe e a b -> safe e b c -> safe e a c.
Proof. destruct e; simpl; lra. Qed.

Lemma clamp_unit a : 0 <= clamp a <= 1.
Proof. clamps; lra. Qed.

Lemma clamp_le a b : a <= b -> clamp a <= clamp b.
Proof. intros. now apply Rle_max_compat_l, Rle_min_compat_r. Qed.

Lemma clamp_id a : 0 <= a <= 1 -> clamp a = a.
Proof. intros. unfold clamp. rewrite Rmin_left, Rmax_right; lra. Qed.

Lemma clamp_safe e a x : 0 <= a <= 1 -> safe e a x -> safe e a (clamp x).
Proof. intros Ha. destruct e; intros H%clamp_le; now rewrite (clamp_id a Ha) in H. Qed.

Lemma widest_safe e a : 0 <= a <= 1 -> safe e a (widest e).
Proof. destruct e; simpl; lra. Qed.

Lemma share_unit a b : 0 <= a -> 0 <= b -> 0 <= share a b <= 1.
Proof.
  intros. unfold share. split; [apply div_nonneg; lra|].
  destruct (Req_dec a 0) as [->|]; [lra|apply div_le; lra].
Qed.

Lemma share_le a b c d : 0 <= a <= c -> 0 <= d <= b -> share a b <= share c d.
Proof.
  intros. destruct (Req_dec a 0) as [->|]; [generalize (share_unit c d); unfold share; lra|].
  apply div_le_div; nra.
Qed.

Lemma share_safe e a b x y : 0 <= a <= 1 -> 0 <= b <= 1 -> safe e a x -> safe (other e) b y ->
  safe e (share a b) (share_end e x y).
Proof.
  intros Ha Hb Hx%clamp_safe Hy%clamp_safe; [|easy..]. pose proof (clamp_unit x). pose proof (clamp_unit y).
  unfold share_end. destruct (Rlt_dec _ _); [|now apply widest_safe, share_unit].
  destruct e; simpl in *; apply share_le; lra.
Qed.

Lemma ratio_unit a b : 0 <= ratio a b <= 1.
Proof. unfold ratio. destruct (Rlt_dec _ _); [apply clamp_unit|lra]. Qed.

Lemma clamp_ratio_le a b c d : a <= c -> 0 < d <= b -> clamp (a / b) <= clamp (c / d).
Proof.
  intros. destruct (Rle_dec 0 a); [apply clamp_le, div_le_div; nra|].
  apply Rle_trans with (clamp 0); [apply clamp_le, div_le; lra|rewrite clamp_id by lra; apply clamp_unit].
Qed.

Lemma ratio_safe e a b x y : safe e a x -> safe (other e) b y -> safe e (ratio a b) (ratio_end e x y).
Proof.
  intros Hx Hy. unfold ratio_end. destruct (Rlt_dec 0 y); [|apply widest_safe, ratio_unit].
  unfold ratio. destruct e, (Rlt_dec 0 b); simpl in *; try apply clamp_ratio_le; try apply clamp_unit; lra.
Qed.

Lemma average_safe e j a x : (forall i, (i < j)%nat -> safe e (a i) (x i)) -> safe e (average j a) (average j x).
Proof. intros H. destruct e; apply mean_le; intros i Hi%in_seq; apply H; lia. Qed.

Lemma extreme_beyond toward j a i : (i < j)%nat -> safe toward (a i) (extreme toward j a).
Proof.
  intros Hi. assert (Hin : In i (seq 0 j)) by (apply in_seq; lia). unfold extreme.
  induction (seq 0 j) as [|k l IH]; [easy|]. destruct Hin as [->|Hin%IH]; destruct toward; simpl in *;
    [apply Rmin_l|apply Rmax_l|eapply Rle_trans; [apply Rmin_r|easy]|eapply Rle_trans; [eassumption|apply Rmax_r]].
Qed.

Lemma extreme_attained toward j a : (0 < j)%nat -> exists i, (i < j)%nat /\ extreme toward j a = a i.
Proof.
  intros Hj. assert (Hin : forall i, In i (seq 0 j) -> (i < j)%nat) by (intros i Hi%in_seq; lia). unfold extreme.
  induction (seq 0 j) as [|k l IH]; [now exists O|]. destruct IH as (i & Hi & IH); [firstorder|].
  simpl. rewrite IH. specialize (Hin k (or_introl eq_refl)).
  destruct toward; [apply Rmin_case|apply Rmax_case]; eauto.
Qed.

Lemma safe_other e a b : safe (other e) a b <-> safe e b a.
Proof. now destruct e. Qed.

(** The true p decides which end of q can mislead. *)
Lemma paired_safe e p q x y : 0 <= p <= 1 -> 0 <= q <= 1 -> safe e p x ->
  (outer e x = outer e p -> safe (outer e p) q y) -> safe e ((2 * p - 1) * q) ((2 * clamp x - 1) * clamp y).
Proof.
  intros Hp Hq Hx Hy. pose proof (clamp_safe e p x Hp Hx). pose proof (clamp_unit y).
  assert (Hside : outer e x = outer e p -> safe (outer e p) q (clamp y)) by auto using clamp_safe. clear Hy.
  assert (Hhalf : (x <= 1 / 2 -> clamp x <= 1 / 2) /\ (1 / 2 <= x -> 1 / 2 <= clamp x))
    by (split; intros Hle%clamp_le; rewrite (clamp_id (1 / 2)) in Hle; lra).
  destruct e; simpl in *; do 2 destruct (Rlt_dec _ _); try specialize (Hside eq_refl); simpl in *; try lra;
    solve [nra|destruct Hhalf as [Hlow Hhigh]; try specialize (Hlow ltac:(lra)); try specialize (Hhigh ltac:(lra)); nra].
Qed.

Section Union.
Context {S : Type} (D : distribution S).

Lemma mostly_always eta (C : S -> Prop) : 0 <= eta -> (forall s, C s) -> mostly D eta C.
Proof. intros. apply Pr_never; auto. Qed.

Lemma mostly_one eta (A C : S -> Prop) : mostly D eta A -> (forall s, A s -> C s) -> mostly D eta C.
Proof. intros HA H. apply (Pr_implies _ _ _ _ HA). auto. Qed.

Lemma mostly_two a b eta (A B C : S -> Prop) :
  mostly D a A -> mostly D b B -> a + b <= eta -> (forall s, A s -> B s -> C s) -> mostly D eta C.
Proof. intros HA HB Hsum H. apply (Pr_either _ _ _ _ _ _ _ HA HB Hsum). intros s. specialize (H s). tauto. Qed.

Lemma mostly_all j eta (A : nat -> S -> Prop) : 0 <= eta ->
  (forall i, (i < j)%nat -> mostly D (eta / INR j) (A i)) -> mostly D eta (fun s => forall i, (i < j)%nat -> A i s).
Proof.
  intros Heta H. apply (Pr_implies _ _ _ _ (Pr_any D j _ eta Heta H)).
  intros s [i Hi]%not_all_ex_not. exists i. tauto.
Qed.
End Union.
