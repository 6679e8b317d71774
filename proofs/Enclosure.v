(** The one inequality with logarithms, by the Interval library. It runs on Coq's own integers, and not the machine's,
    since those would add axioms. *)
From Coq Require Import Reals QArith Lra.
Set Warnings "-ambiguous-paths".
From Interval Require Import Specific_stdz Specific_ops Float_full Interval Xreal.
Local Open Scope R_scope.

Module F := SpecificFloat StdZRadix2.
Module I := FloatIntervalFull F.
Module J := IntervalExt I.

Section Precision.
Context (bits : I.precision).

Definition enclose (q : Q) : I.type := I.div bits (I.fromZ bits (Qnum q)) (I.fromZ bits (Zpos (Qden q))).

Lemma enclose_correct q : contains (I.convert (enclose q)) (Xreal (Q2R q)).
Proof. apply J.div_correct; apply I.fromZ_correct. Qed.

(** a * ln x, which is 0 if a is, whatever x is. *)
Definition times_ln (a x : Q) : I.type :=
  if (Qnum a =? 0)%Z then enclose a else I.mul bits (enclose a) (I.ln bits (enclose x)).

Lemma times_ln_correct a x : contains (I.convert (times_ln a x)) (Xreal (Q2R a * ln (Q2R x))).
Proof.
  unfold times_ln. destruct (Z.eqb_spec (Qnum a) 0) as [H|_].
  - replace (Q2R a * _) with (Q2R a) by (unfold Q2R at 1 2; rewrite H; lra). apply enclose_correct.
  - apply J.mul_correct; [|apply J.ln_correct]; apply enclose_correct.
Qed.

Definition logs_reach_at (a x b y z least : Q) : bool :=
  match I.sign_large (I.sub bits (I.sub bits (I.add bits (times_ln a x) (times_ln b y)) (I.ln bits (enclose z))) (enclose least))
  with Xgt => true | _ => false end.

Lemma logs_reach_at_sound a x b y z least : logs_reach_at a x b y z least = true ->
  Q2R least + ln (Q2R z) <= Q2R a * ln (Q2R x) + Q2R b * ln (Q2R y).
Proof.
  unfold logs_reach_at. set (excess := I.sub _ _ _). pose proof (I.sign_large_correct excess) as Hsign.
  destruct (I.sign_large excess); try discriminate. intros _.
  destruct (Hsign (Xreal (Q2R a * ln (Q2R x) + Q2R b * ln (Q2R y) - ln (Q2R z) - Q2R least))) as [_ H]; [|simpl in H; lra].
  apply J.sub_correct; [apply J.sub_correct; [apply J.add_correct; apply times_ln_correct|apply J.ln_correct]|];
    apply enclose_correct.
Qed.
End Precision.

(** Few bits settle nearly every case, in a fraction of the time. *)
Definition logs_reach (a x b y z least : Q) : bool :=
  if logs_reach_at (F.PtoP 40) a x b y z least then true else logs_reach_at (F.PtoP 128) a x b y z least.

Lemma logs_reach_sound a x b y z least : logs_reach a x b y z least = true ->
  Q2R least + ln (Q2R z) <= Q2R a * ln (Q2R x) + Q2R b * ln (Q2R y).
Proof.
  unfold logs_reach. destruct (logs_reach_at (F.PtoP 40) _ _ _ _ _ _) eqn:H; [intros _; revert H|]; apply logs_reach_at_sound.
Qed.
