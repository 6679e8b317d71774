(** What a leaf is about, its true value, and the ends that its rule gives on a sample. *)
From Tamecert Require Export Rate Mean Ranking Calibration Closure Conditions.

(** What a leaf's name stands for, as functions of one draw: a row, or a unit. The theorems hold for every choice. *)
Record meaning (X : Type) := {
  meets : X -> bool;          (* the draws that the leaf is taken over *)
  happens : X -> bool;        (* for a rate, its event; for a ranking, that a draw is of the class *)
  value : X -> R;             (* for a mean *)
  kernel : X -> X -> R;       (* for a ranking, of a draw of the class and another *)
  gap : nat -> X -> R;        (* for calibration *)
  brier : X -> R;
  unknown : R;                (* the true value of what has no figures *)
  value_unit : forall x, 0 <= value x <= 1;
  kernel_unit : forall x y, 0 <= kernel x y <= 1;
  gap_brier : gaps_within gap brier;
}.
Arguments meets {X}. Arguments happens {X}. Arguments value {X}. Arguments kernel {X}.
Arguments gap {X}. Arguments brier {X}. Arguments unknown {X}.

Inductive kind := RateLeaf | MeanLeaf | HoeffdingLeaf | RankingLeaf | CalibrationLeaf.

(** A lower end is 1 less the upper end for the value 1 - x. *)
Definition oriented (e : side) (x : R) : R := match e with Lower => 1 - x | Upper => x end.

Section Leaf.
Context {X : Type} (m : meaning X).

Definition in_class (x : X) : bool := meets m x && happens m x.
Definition out_of_class (x : X) : bool := meets m x && negb (happens m x).

Definition leaf_truth (D : distribution X) (k : kind) : R :=
  match k with
  | RateLeaf => rate (given D (meets m)) (happens m)
  | MeanLeaf | HoeffdingLeaf => E (given D (meets m)) (value m)
  | RankingLeaf => pair_truth (given D in_class) (given D out_of_class) (kernel m)
  | CalibrationLeaf => (1 + calibration_error (E (given D (meets m))) (gap m)) / 2
  end.

(** The smaller sample goes first, and the positives in a tie. *)
Definition smaller_first {T} (xs ys : list X) (g : X -> X -> R) (use : list X -> list X -> (X -> X -> R) -> T) : T :=
  if (length xs <=? length ys)%nat then use xs ys g else use ys xs (fun y x => g x y).

Definition leaf_gives (s : list X) (k : kind) (e : side) (eta bound : R) : Prop :=
  let draws := filter (meets m) s in
  let x draw := oriented e (value m draw) in
  match k with
  | RateLeaf =>
      rate_limit (length draws) (count draws (match e with Upper => happens m | Lower => fun d => negb (happens m d) end)) eta
  | MeanLeaf => mean_limit (size draws) (mean draws x) (variance draws x) eta
  | HoeffdingLeaf => hoeffding_limit (size draws) (mean draws x) eta
  | RankingLeaf =>
      smaller_first (filter in_class s) (filter out_of_class s) (kernel m)
        (fun xs ys g => ranking_limit xs ys (fun a b => oriented e (g a b)) eta)
  | CalibrationLeaf =>
      mean_limit (size draws) (oriented e ((1 + calibration_error (mean draws) (gap m)) / 2)) (mean draws (brier m) / 4)
        (match e with Upper => eta | Lower => eta / 1024 end)
  end (oriented e bound).

Lemma leaf_truth_unit D k : 0 <= leaf_truth D k <= 1.
Proof.
  destruct k; simpl; [apply rate_unit|apply E_unit, value_unit..| |apply (calibration_unit _ _ (gap_brier _ m))].
  apply E_unit. intros. apply E_unit, kernel_unit.
Qed.
End Leaf.

Lemma oriented_unit e x : 0 <= x <= 1 -> 0 <= oriented e x <= 1.
Proof. destruct e; simpl; lra. Qed.

Lemma E_oriented {X} (D : distribution X) e f : oriented e (E D f) = E D (fun x => oriented e (f x)).
Proof. destruct e; simpl; [now rewrite E_complement|easy]. Qed.

Lemma ranking_valid_split {X} (D : distribution X) S a b g eta :
  splits S D a b -> (forall x y, g x y <= 1) -> 0 < eta ->
  Pr S (fun s => too_low (smaller_first (filter a s) (filter b s) g (fun xs ys g => ranking_limit xs ys g eta))
    (pair_truth (given D a) (given D b) g)) <= eta.
Proof.
  intros Hab Hg Heta. set (truth := pair_truth _ _ g).
  apply (Hab eta (fun xs ys => indicator (too_low (smaller_first xs ys g (fun xs ys g => ranking_limit xs ys g eta)) truth))).
  intros j k. unfold smaller_first. destruct (j <=? k)%nat eqn:Hjk.
  - eapply Rle_trans; [|apply (ranking_valid (given D a) (given D b) g j k eta Hg Heta)]. unfold Pr. rewrite E_both.
    apply (E_le_on _ _ _ _ (iid_length _ j)). intros xs ->. apply (E_le_on _ _ _ _ (iid_length _ k)). intros ys ->.
    rewrite Hjk. apply Rle_refl.
  - eapply Rle_trans; [|apply (ranking_valid (given D b) (given D a) (fun y x => g x y) k j eta); auto].
    unfold Pr. rewrite E_both, E_swap.
    apply (E_le_on _ _ _ _ (iid_length _ k)). intros ys ->. apply (E_le_on _ _ _ _ (iid_length _ j)). intros xs ->.
    rewrite Hjk. unfold truth, pair_truth. rewrite (E_swap (given D a)). apply Rle_refl.
Qed.

Lemma leaf_valid {X} (m : meaning X) D S k e eta : drawn_from S D (meets m) -> 0 < eta ->
  mostly S eta (fun s => forall bound, leaf_gives m s k e eta bound -> safe e (leaf_truth m D k) bound).
Proof.
  intros HS Heta.
  assert (Hlow : forall allows : list X -> R -> Prop,
    Pr S (fun s => too_low (allows s) (oriented e (leaf_truth m D k))) <= eta ->
    mostly S eta (fun s => forall bound, allows s (oriented e bound) -> safe e (leaf_truth m D k) bound)).
  { intros allows H. apply (Pr_implies _ _ _ _ H). intros s [b [Hb Hunsafe]%imply_to_and]%not_all_ex_not.
    exists (oriented e b). split; [easy|]. destruct e; simpl in *; lra. }
  assert (Hvalue : forall x, 0 <= oriented e (value m x) <= 1) by (intros; apply oriented_unit, value_unit).
  unfold leaf_gives. apply Hlow. clear Hlow. destruct k; cbn [leaf_truth].
  - apply (Pr_filter HS (fun s => too_low (rate_limit (length s) (count s _) eta) _)). intros j.
    destruct e; [|now apply rate_valid].
    replace (oriented _ _) with (rate (given D (meets m)) (fun d => negb (happens m d))); [now apply rate_valid|].
    unfold rate. rewrite E_oriented. apply E_ext. intros x. destruct (happens m x); simpl; lra.
  - rewrite E_oriented. apply (Pr_filter HS (fun s => too_low (mean_limit (size s) (mean s _) (variance s _) eta) _)).
    intros j. apply mean_valid; [apply Hvalue|easy].
  - rewrite E_oriented. apply (Pr_filter HS (fun s => too_low (hoeffding_limit (size s) (mean s _) eta) _)).
    intros j. now apply hoeffding_valid.
  - replace (oriented e (pair_truth _ _ _))
      with (pair_truth (given D (in_class m)) (given D (out_of_class m)) (fun a b => oriented e (kernel m a b)))
      by (destruct e; [apply pair_truth_complement|easy]).
    apply (ranking_valid_split D S (in_class m) (out_of_class m) (fun a b => oriented e (kernel m a b))); [| |easy].
    + apply HS; intros x; unfold in_class, out_of_class; now destruct (meets m x), (happens m x).
    + intros. apply oriented_unit, kernel_unit.
  - apply (Pr_filter HS (fun s =>
      too_low (mean_limit (size s) (oriented e ((1 + calibration_error (mean s) (gap m)) / 2)) (mean s (brier m) / 4) _) _)).
    intros j. destruct e; [apply calibration_lower_valid|apply calibration_upper_valid]; (easy || apply gap_brier).
Qed.
