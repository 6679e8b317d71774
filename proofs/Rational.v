(** Exact fractions, and what they say of real numbers. *)
From Coq Require Export QArith Qreals.
From Tamecert Require Export Closure.
#[global] Open Scope R_scope.

Lemma Q2R_Z z : Q2R (inject_Z z) = IZR z.
Proof. unfold Q2R. simpl. lra. Qed.

Lemma Q2R_whole z : Q2R (z # 1) = IZR z.
Proof. apply Q2R_Z. Qed.

Lemma Q2R_quotient a b : Q2R (a / b) = Q2R a / Q2R b.
Proof.
  destruct (Qeq_dec b 0) as [H|H]; [|now apply Q2R_div].
  rewrite (Qeq_eqR (a / b) 0), (Qeq_eqR _ _ H), Q2R_whole; [unfold Rdiv; rewrite Rinv_0; lra|].
  rewrite H. apply Qmult_0_r.
Qed.

Lemma Q2R_red a : Q2R (Qred a) = Q2R a.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Definition Qle_b (a b : Q) : bool := Qle_bool a b.
Definition Qlt_b (a b : Q) : bool := negb (Qle_bool b a).

Lemma Qle_spec a b : BoolSpec (Q2R a <= Q2R b) (Q2R b < Q2R a) (Qle_b a b).
Proof.
  unfold Qle_b. destruct (Qle_bool a b) eqn:H; constructor; [now apply Qle_Rle, Qle_bool_iff|].
  apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. congruence.
Qed.

Lemma Qlt_spec a b : BoolSpec (Q2R a < Q2R b) (Q2R b <= Q2R a) (Qlt_b a b).
Proof. unfold Qlt_b. fold (Qle_b b a). destruct (Qle_spec b a); now constructor. Qed.

Lemma Qle_true a b : Qle_b a b = true -> Q2R a <= Q2R b.
Proof. now destruct (Qle_spec a b). Qed.

Lemma Qlt_true a b : Qlt_b a b = true -> Q2R a < Q2R b.
Proof. now destruct (Qlt_spec a b). Qed.

Definition Qgreater (a b : Q) : Q := if Qle_b a b then b else a.
Definition Qclamp (a : Q) : Q := Qgreater 0 (if Qle_b a 1 then a else 1).

Lemma Q2R_greater a b : Q2R (Qgreater a b) = Rmax (Q2R a) (Q2R b).
Proof. unfold Qgreater. destruct (Qle_spec a b); clamps; lra. Qed.

Lemma Q2R_clamp a : Q2R (Qclamp a) = clamp (Q2R a).
Proof.
  unfold Qclamp, clamp. rewrite Q2R_greater, Q2R_whole. f_equal.
  destruct (Qle_spec a 1); rewrite Q2R_whole in *; clamps; lra.
Qed.

#[export] Hint Rewrite Q2R_Z Q2R_whole Q2R_quotient Q2R_red Q2R_plus Q2R_minus Q2R_mult Q2R_greater Q2R_clamp : to_reals.

Definition Qsafe (e : side) (a b : Q) : bool := match e with Lower => Qle_b b a | Upper => Qle_b a b end.

Lemma Qsafe_true e a b : Qsafe e a b = true -> safe e (Q2R a) (Q2R b).
Proof. destruct e; apply Qle_true. Qed.

(** Turns each test that passed into a fact about real numbers or integers. *)
Ltac facts :=
  repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H; destruct H
  | H : Qle_b _ _ = true |- _ => apply Qle_true in H
  | H : Qlt_b _ _ = true |- _ => apply Qlt_true in H
  | H : Qsafe _ _ _ = true |- _ => apply Qsafe_true in H
  | H : (_ <=? _)%Z = true |- _ => apply Z.leb_le in H
  | H : (_ <? _)%Z = true |- _ => apply Z.ltb_lt in H
  end;
  autorewrite with to_reals in *.
