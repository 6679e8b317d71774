(** The guarantee from a description: Kraft's inequality shares delta among the words of a prefix code. *)
From Tamecert Require Export Rate Mean.

Lemma kraft_to_depth {X} (D : distribution X) depth : forall is_word (bad : list bool -> X -> Prop) delta,
  prefix_code is_word -> 0 <= delta -> (forall word, is_word word -> Pr D (bad word) <= delta / 2 ^ length word) ->
  Pr D (fun x => exists word, (length word < depth)%nat /\ is_word word /\ bad word x) <= delta.
Proof.
  induction depth; intros is_word bad delta Hcode Hdelta H; [apply Pr_never; [easy|intros x (w & ? & _); lia]|].
  destruct (classic (is_word [])) as [Hempty|Hempty].
  - apply (Pr_implies _ _ (bad [])); [generalize (H _ Hempty); simpl; lra|].
    intros x (word & _ & Hw & ?). now rewrite <- (Hcode [] word Hempty Hw).
  - assert (Hhalf : forall b,
      Pr D (fun x => exists word, (length word < depth)%nat /\ is_word (b :: word) /\ bad (b :: word) x) <= delta / 2).
    { intros b. apply (IHdepth (fun w => is_word (b :: w)) (fun w => bad (b :: w))); [intros w; apply Hcode|lra|].
      intros word Hw%H. simpl in Hw. eapply Rle_trans; [apply Hw|]. right. field. apply pow_nonzero. lra. }
    eapply Pr_either; [apply (Hhalf true)|apply (Hhalf false)|lra|].
    intros x ([|[] word] & Hlength & ? & ?); [easy|left|right]; exists word; simpl in Hlength; (split; [lia|easy]).
Qed.

Lemma kraft {X} (D : distribution X) is_word (bad : list bool -> X -> Prop) delta :
  prefix_code is_word -> 0 <= delta -> (forall word, is_word word -> Pr D (bad word) <= delta / 2 ^ length word) ->
  Pr D (fun x => exists word, is_word word /\ bad word x) <= delta.
Proof.
  intros Hcode Hdelta H.
  destruct (always_bounded D (fun k x => exists word, length word = k /\ is_word word /\ bad word x)) as [most Hmost].
  apply (Pr_implies_on _ _ _ _ _ Hmost (kraft_to_depth D (S most) is_word bad delta Hcode Hdelta H)).
  intros x Hx (word & ?). destruct Hx as (k & ? & short & ? & ?); [eauto|]. exists short. split; [lia|easy].
Qed.

Lemma word_share delta bits : 0 < delta -> 0 < delta / 2 ^ bits.
Proof. intros. apply Rdiv_lt_0_compat; [|apply pow_lt]; lra. Qed.
