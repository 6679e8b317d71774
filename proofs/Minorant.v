(** ln(a + k y) lies above the quadratic that meets it at 0 and touches it at d. *)
From Coq Require Import Reals Lra.
Set Warnings "-ambiguous-paths".
From Coquelicot Require Import Coquelicot.
Local Open Scope R_scope.

Lemma minorant a k d : 0 < a -> 0 <= k -> 0 < d -> exists B G, 0 <= G /\
  (forall y, 0 <= y -> ln a + B * y - G * y ^ 2 <= ln (a + k * y)) /\ ln a + B * d - G * d ^ 2 = ln (a + k * d).
Proof.
  intros Ha Hk Hd. assert (Hpos : forall y, 0 <= y -> 0 < a + k * y) by (intros; nra).
  pose proof (Hpos d ltac:(lra)) as Had.
  set (G := (ln (a + k * d) - ln a - k * d / (a + k * d)) / d ^ 2). set (B := k / (a + k * d) + 2 * G * d).
  assert (Htouch : ln a + B * d - G * d ^ 2 = ln (a + k * d)) by (unfold B, G; field; lra).
  set (gap y := ln (a + k * y) - (ln a + B * y - G * y ^ 2)).
  set (bend y := k ^ 2 * / ((a + k * y) * (a + k * d))).
  assert (Hmvt : forall x y, 0 <= x < y -> exists c, gap y - gap x = (c - d) * (2 * G - bend c) * (y - x) /\ x < c < y).
  { intros x y [Hx Hxy]. apply (MVT_cor2 gap (fun c => (c - d) * (2 * G - bend c))); [easy|].
    intros c Hc. pose proof (Hpos c ltac:(lra)). apply is_derive_Reals. unfold gap, bend.
    auto_derive; [lra|]. unfold B. field. lra. }
  assert (Hbend : forall x y, 0 <= x <= y -> 0 <= bend y <= bend x).
  { intros x y H. pose proof (Hpos x ltac:(lra)). pose proof (Hpos y ltac:(lra)). unfold bend. split.
    - apply Rmult_le_pos; [nra|left; apply Rinv_0_lt_compat; nra].
    - apply Rmult_le_compat_l; [nra|]. apply Rinv_le_contravar; [nra|]. apply Rmult_le_compat_r; nra. }
  assert (H0 : gap 0 = 0) by (unfold gap; rewrite !Rmult_0_r, !Rplus_0_r; ring).
  assert (Hgd : gap d = 0) by (unfold gap; lra).
  destruct (Hmvt 0 d ltac:(lra)) as (turn & Hturn & Hin).
  assert (Hflat : 2 * G = bend turn).
  { assert (Hz : (2 * G - bend turn) * ((d - turn) * d) = 0) by lra. apply Rmult_integral in Hz. nra. }
  exists B, G. split; [generalize (Hbend turn turn); lra|split; [|easy]].
  intros y Hy. enough (0 <= gap y) by (unfold gap in *; lra).
  destruct (Rle_dec y turn); [destruct Hy as [Hy| <-]; [|lra]|destruct (Rtotal_order y d) as [Hyd|[->|Hyd]]; [|lra|]].
  - destruct (Hmvt 0 y ltac:(lra)) as (c & Hc & ?). pose proof (Hbend c turn ltac:(lra)).
    assert (0 <= (c - d) * (2 * G - bend c)) by nra. nra.
  - destruct (Hmvt y d ltac:(lra)) as (c & Hc & ?). pose proof (Hbend turn c ltac:(lra)).
    assert ((c - d) * (2 * G - bend c) <= 0) by nra. nra.
  - destruct (Hmvt d y ltac:(lra)) as (c & Hc & ?). pose proof (Hbend turn c ltac:(lra)).
    assert (0 <= (c - d) * (2 * G - bend c)) by nra. nra.
Qed.
