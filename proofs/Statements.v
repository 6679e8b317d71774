(** The theorems, gathered to be compared with docs/reference/intervals.md and guarantees.md.
    Their terms are defined in:

    Sums.v, Probability.v   mean, variance, count; distribution, E, Pr, rate, iid, given
    Rules.v                 rate_limit, mean_limit, hoeffding_limit, ranking_limit, too_low, prefix_code
    Closure.v               safe, mostly, and the closure steps' formulas
    Leaves.v, Quantity.v    a result's true value, and the ends that the rules give
    Metrics.v, Counts.v     each metric's formula, and what a certificate's counts say of a sample
    Certificate.v           what an export states

    [D] is any finitely supported distribution, and [s] is a sample of n independent draws from it. *)
From Tamecert Require Export Description Certificate.

Section Leaves.
Context {X : Type} (D : distribution X) (n : nat) (eta : R) (eta_pos : 0 < eta).

Theorem rate_rule (event : X -> bool) :
  Pr (iid D n) (fun s => too_low (rate_limit (length s) (count s event) eta) (rate D event)) <= eta.
Proof. now apply rate_valid. Qed.

(** The sum in [rate_limit] is the distribution function of the count. *)
Theorem count_is_binomial (event : X -> bool) k :
  Pr (iid D n) (fun s => count s event < k)%nat = binomial_below n (rate D event) k.
Proof. apply Pr_count. Qed.

Theorem maximal_inequality (payoff : X -> R) t : (forall x, 0 <= payoff x) -> E D payoff <= 1 -> 0 < t ->
  Pr (iid D n) (fun s => exists stake, 0 <= stake <= 1 /\ wealth payoff stake s >= t) <= 1 / t.
Proof. apply maximal. Qed.

Theorem mean_rule (value : X -> R) : (forall x, value x <= 1) ->
  Pr (iid D n) (fun s => too_low (mean_limit (size s) (mean s value) (variance s value) eta) (E D value)) <= eta.
Proof. intros. now apply mean_valid. Qed.

Theorem hoeffding_rule (value : X -> R) : (forall x, 0 <= value x <= 1) ->
  Pr (iid D n) (fun s => too_low (hoeffding_limit (size s) (mean s value) eta) (E D value)) <= eta.
Proof. intros. now apply hoeffding_valid. Qed.

(** For two independent samples. [ranking_limit] gives only 1 unless the first is the smaller. *)
Theorem ranking_rule {Y} (B : distribution Y) N (g : X -> Y -> R) : (forall x y, g x y <= 1) ->
  Pr (both (iid D n) (iid B N)) (fun s => too_low (ranking_limit (fst s) (snd s) g eta) (E D (fun x => E B (g x)))) <= eta.
Proof. intros. now apply ranking_valid. Qed.

Theorem calibration_rule gap brier : gaps_within gap brier ->
  let measured s := (1 + calibration_error (mean s) gap) / 2 in
  let true_value := (1 + calibration_error (E D) gap) / 2 in
  Pr (iid D n) (fun s => too_low (mean_limit (size s) (measured s) (mean s brier / 4) eta) true_value) <= eta /\
  Pr (iid D n) (fun s => too_low (mean_limit (size s) (1 - measured s) (mean s brier / 4) (eta / 1024)) (1 - true_value)) <= eta.
Proof. split; [now apply calibration_upper_valid|now apply calibration_lower_valid]. Qed.

(** * Rows that meet a condition *)

Theorem given_is_conditional (meets : X -> bool) f : 0 < rate D meets ->
  E (given D meets) f = E D (fun x => bit (meets x) * f x) / rate D meets.
Proof. intros. rewrite E_given. field. lra. Qed.

Theorem rate_rule_given (meets event : X -> bool) :
  Pr (iid D n) (fun s => let rows := filter meets s in
    too_low (rate_limit (length rows) (count rows event) eta) (rate (given D meets) event)) <= eta.
Proof.
  apply (Pr_filter (iid_drawn_from D n meets) (fun rows => too_low (rate_limit (length rows) (count rows event) eta) _)).
  intros. now apply rate_valid.
Qed.

Theorem mean_rule_given (meets : X -> bool) (value : X -> R) : (forall x, value x <= 1) ->
  Pr (iid D n) (fun s => let rows := filter meets s in
    too_low (mean_limit (size rows) (mean rows value) (variance rows value) eta) (E (given D meets) value)) <= eta.
Proof.
  intros. apply (Pr_filter (iid_drawn_from D n meets) (fun rows => too_low (mean_limit (size rows) (mean rows value) (variance rows value) eta) _)).
  intros. now apply mean_valid.
Qed.
End Leaves.

(** * The discount for repeated rows only widens: what holds with it holds without it *)

Theorem discount_widens_a_rate n copies k eta U :
  discounted_rate_check (Z.of_nat n) copies (Z.of_nat k) eta U = true -> rate_limit n k (Q2R eta) (Q2R U).
Proof. intros H. now apply (discounted_rate_sound _ _ _ _ _ _ H). Qed.

Theorem discount_widens_a_mean n copies m w eta U : (1 <= n <= copies)%Z ->
  mean_limit (IZR (discounted n copies)) m w eta U -> mean_limit (IZR n) m w eta U.
Proof. intros H%discounted_fewer. apply mean_limit_weaken; [now apply IZR_le|lra..]. Qed.

(** A ranking also deals smaller blocks, and with units takes t for the squares. *)
Theorem discount_widens_a_ranking {X Y} (xs : list X) (ys : list Y) g t r fewer :
  0 < size xs <= size ys -> (0 < fewer <= r)%nat -> (r <= length ys)%nat -> (forall x y, g x y ^ 2 <= t x y) ->
  pair_variance xs ys (INR r) g (squared g) <= pair_variance xs ys (INR fewer) g t.
Proof. intros. now apply pair_variance_rises. Qed.

(** * Closure *)

Section Closure.
(** [S] is the sample, in any form, and [e] is the end: [Lower] or [Upper]. *)
Context {S : Type} (D : distribution S) (e : side) (eta : R) (eta_pos : 0 < eta).

(** The statistic [bound] is on the wrong side of [truth] with probability at most [level]. *)
Definition valid (e : side) (level truth : R) (bound : S -> R) : Prop := mostly D level (fun s => safe e truth (bound s)).

Theorem rising_step (f : R -> R) a A : (forall x y, x <= y -> f x <= f y) ->
  valid e eta a A -> valid e eta (f a) (fun s => f (A s)).
Proof. intros Hf H. apply (mostly_one _ _ _ _ H). destruct e; simpl; auto. Qed.

Theorem falling_step (f : R -> R) a A : (forall x y, x <= y -> f y <= f x) ->
  valid (other e) eta a A -> valid e eta (f a) (fun s => f (A s)).
Proof. intros Hf H. apply (mostly_one _ _ _ _ H). destruct e; simpl; auto. Qed.

Theorem average_step j a A : (forall i, (i < j)%nat -> valid e (eta / INR j) (a i) (A i)) ->
  valid e eta (average j a) (fun s => average j (fun i => A i s)).
Proof. intros H. apply (mostly_one _ _ _ _ (mostly_all D j eta _ ltac:(lra) H)). intros s. apply average_safe. Qed.

Theorem difference_step a b A B : valid e (eta / 2) a A -> valid (other e) (eta / 2) b B ->
  valid e eta (a - b) (fun s => A s - B s).
Proof. intros HA HB. apply (mostly_two _ _ _ _ _ _ _ HA HB); [lra|]. intros s. destruct e; simpl; lra. Qed.

Theorem ratio_step a b A B : valid e (eta / 2) a A -> valid (other e) (eta / 2) b B ->
  valid e eta (ratio a b) (fun s => ratio_end e (A s) (B s)).
Proof. intros HA HB. apply (mostly_two _ _ _ _ _ _ _ HA HB); [lra|]. intros s. apply ratio_safe. Qed.

Theorem share_step a b A B : 0 <= a <= 1 -> 0 <= b <= 1 -> valid e (eta / 2) a A -> valid (other e) (eta / 2) b B ->
  valid e eta (share a b) (fun s => share_end e (A s) (B s)).
Proof. intros ? ? HA HB. apply (mostly_two _ _ _ _ _ _ _ HA HB); [lra|]. intros s. now apply share_safe. Qed.

(** The lower end of the least, and the upper end of the greatest, take the whole of eta. *)
Theorem extreme_step_outward j a A : (0 < j)%nat -> (forall i, (i < j)%nat -> valid e eta (a i) (A i)) ->
  valid e eta (extreme e j a) (fun s => extreme e j (fun i => A i s)).
Proof.
  intros Hj H. destruct (extreme_attained e j a Hj) as (i & Hi & ->). apply (mostly_one _ _ _ _ (H i Hi)).
  intros s Hs. apply (safe_trans _ _ _ _ Hs), (extreme_beyond e j (fun i => A i s) i Hi).
Qed.

(** The upper end of the least, and the lower end of the greatest. *)
Theorem extreme_step_inward j a A : (0 < j)%nat -> (forall i, (i < j)%nat -> valid e (eta / INR j) (a i) (A i)) ->
  valid e eta (extreme (other e) j a) (fun s => extreme (other e) j (fun i => A i s)).
Proof.
  intros Hj H. apply (mostly_one _ _ _ _ (mostly_all D j eta _ ltac:(lra) H)). intros s Hs.
  destruct (extreme_attained (other e) j (fun i => A i s) Hj) as (i & Hi & ->).
  apply (safe_trans _ _ (a i)); [now apply safe_other, extreme_beyond|auto].
Qed.

(** [Q Lower] and [Q Upper] are both ends of q, and a tenth of eta pays for the two. *)
Theorem paired_step p q P (Q : side -> S -> R) : 0 <= p <= 1 -> 0 <= q <= 1 ->
  valid e (eta * 9 / 10) p P -> (forall f, valid f (eta / 10) q (Q f)) ->
  valid e eta ((2 * p - 1) * q) (fun s => (2 * clamp (P s) - 1) * clamp (Q (outer e (P s)) s)).
Proof.
  intros ? ? HP HQ. apply (mostly_two _ _ _ _ _ _ _ HP (HQ (outer e p))); [lra|].
  intros s ? ?. apply paired_safe; try easy. now intros ->.
Qed.

(** Claims for j tries, or j parts, hold together. *)
Theorem union_bound j (claim : nat -> S -> Prop) : (forall i, (i < j)%nat -> mostly D (eta / INR j) (claim i)) ->
  mostly D eta (fun s => forall i, (i < j)%nat -> claim i s).
Proof. apply mostly_all. lra. Qed.
End Closure.

(** What [paired_step] bounds is the model's rate less the champion's. *)
Theorem paired_is_the_difference {X} (D : distribution X) (model champion : X -> bool) :
  let differs x := xorb (model x) (champion x) in
  (2 * rate (given D differs) model - 1) * rate D differs = rate D model - rate D champion.
Proof.
  intros differs. pose proof (E_given D differs (fun x => bit (model x))) as H.
  rewrite (E_ext _ _ (fun x => / 2 * bit (differs x) + / 2 * bit (model x) + - / 2 * bit (champion x))) in H.
  - rewrite !E_plus, !E_scale in H. unfold rate in *. lra.
  - intros x. unfold differs. destruct (model x), (champion x); simpl; lra.
Qed.

(** The metric f1, from the rate of right answers among the rows whose label or answer is the class. *)
Theorem f1_from_its_leaf {X} (D : distribution X) (label answer : X -> bool) :
  let either x := label x || answer x in
  let hit x := label x && answer x in
  0 < rate D either -> apply F1 (rate (given D either) hit) = 2 * rate D hit / (rate D label + rate D answer).
Proof.
  intros either hit Hsome. pose proof (rate_unit D hit). unfold rate at 1. rewrite given_is_conditional by easy.
  rewrite (E_ext _ _ (fun x => bit (hit x))) by (intros x; unfold either, hit; destruct (label x), (answer x); simpl; lra).
  replace (rate D label + rate D answer) with (rate D either + rate D hit); [fold (rate D hit); simpl; field; lra|].
  unfold rate. rewrite <- !E_plus. apply E_ext. intros x. unfold either, hit. destruct (label x), (answer x); simpl; lra.
Qed.

(** Any tree of these steps over any leaves, whatever [W] says that the leaves are about. *)
Theorem derived_end_is_valid {X} (W : name -> meaning X) D n q e eta : 0 < eta ->
  mostly (iid D n) eta (fun s => forall bound, gives W s q e eta bound -> safe e (truth W D q) bound).
Proof. apply gives_valid. Qed.

(** The groups that take part may be picked from those that the sample shows, as by their sizes, provided that each
    draw is in one group and each leaf is about one group. *)
Theorem groups_from_the_sample {X} (W : name -> meaning X) D n (group : X -> nat) (pick : list nat -> quantity) e eta :
  (forall seen, every_leaf (fun l => exists g, forall x, meets (W l) x = true -> group x = g) (pick seen)) -> 0 < eta ->
  mostly (iid D n) eta (fun s => let q := pick (map group s) in
    forall bound, gives W s q e eta bound -> safe e (truth W D q) bound).
Proof.
  intros Hleaves Heta. unfold mostly, Pr.
  rewrite (E_by_groups D group n (fun seen s =>
    indicator (~ forall bound, gives W s (pick seen) e eta bound -> safe e (truth W D (pick seen)) bound))).
  apply E_at_most. intros s. apply gives_valid_on; [|easy].
  eapply every_leaf_weaken; [|apply Hleaves]. intros l [g Hg]. now apply (groups_drawn_from D group _ _ g).
Qed.

(** * What an export's theorems mean

    Whatever counts the sample turns out to have, and whatever is then exported for them. *)

Section Exports.
Context {X : Type} (W : name -> meaning X) (D : distribution X) (n : nat) (test : setting).
Hypothesis delta_pos : 0 < Q2R (delta test).

Let level := Q2R (delta test) / IZR (Zpos (tries test)).

Theorem interval_is_valid q :
  mostly (iid D n) level (fun s => forall stated lower upper,
    attested W stated s -> interval_follows test stated q lower upper ->
    (forall b, lower = Some b -> Q2R b <= truth W D q) /\ (forall b, upper = Some b -> truth W D q <= Q2R b)).
Proof.
  pose proof (loss_eta_pos test delta_pos). pose proof (Q2R_end_eta test). unfold level. rewrite <- Q2R_loss_eta.
  apply (mostly_two _ _ _ _ _ _ _ (end_valid W D n q Lower (end_eta test) ltac:(lra))
    (end_valid W D n q Upper (end_eta test) ltac:(lra))); [lra|].
  intros s Hlower Hupper stated lower upper Hs []. split; intros b ->; [eapply Hlower|eapply Hupper]; eassumption.
Qed.

(** A model that misses a goal meets them all with probability at most delta/2, however many there are. *)
Theorem missed_goal (plan : list request) asked e target :
  In asked plan -> goal asked e = Some target -> ~ safe e (truth W D (overall test asked)) (Q2R target) ->
  Pr (iid D n) (fun s => exists stated, attested W stated s /\ forall each, In each plan -> goals_met test stated each)
  <= level / 2.
Proof.
  intros Hin Hgoal Hmissed. pose proof (loss_eta_pos test delta_pos). pose proof (Q2R_end_eta test) as Heta.
  unfold level. rewrite <- Q2R_loss_eta, <- Heta.
  apply (Pr_implies _ _ _ _ (end_valid W D n (overall test asked) e (end_eta test) ltac:(lra))).
  intros s (stated & Hs & Hall) Hvalid. destruct (Hall asked Hin e target Hgoal) as (b & Hb & Hsafe).
  apply Hmissed, (safe_trans _ _ _ _ (Hvalid stated b Hs Hb) Hsafe).
Qed.

Theorem loss_bound_is_valid k :
  mostly (iid D n) level (fun s => forall stated bound,
    attested W stated s -> loss_follows test stated k bound -> leaf_truth (W (loss_name All)) D k <= Q2R bound).
Proof. unfold level. rewrite <- Q2R_loss_eta. apply (end_valid W D n (Leaf k _) Upper), loss_eta_pos, delta_pos. Qed.

Theorem part_bounds_hold_together k :
  mostly (iid D n) level (fun s => forall stated part bound,
    attested W stated s -> part_follows test stated k part bound -> leaf_truth (W (loss_name (Part part))) D k <= Q2R bound).
Proof.
  pose proof (loss_eta_pos test delta_pos) as Hpos. unfold level. rewrite <- Q2R_loss_eta.
  assert (Heta : Q2R (part_eta test) = Q2R (loss_eta test) / INR (N.to_nat (parts test)))
    by (unfold part_eta; now rewrite Q2R_quotient, Q2R_Z, INR_IZR_INZ, N_nat_Z).
  eapply mostly_one; [apply (mostly_all _ (N.to_nat (parts test))); [lra|]|].
  - intros i Hi. rewrite <- Heta. apply (end_valid W D n (Leaf k (loss_name (Part (N.of_nat i)))) Upper).
    rewrite Heta. apply Rdiv_lt_0_compat; [easy|apply lt_0_INR; lia].
  - intros s H stated part bound Hs [Hpart Hbound]. specialize (H (N.to_nat part) ltac:(lia) stated bound Hs).
    rewrite Nnat.N2Nat.id in H. now apply H.
Qed.
End Exports.

(** * The guarantee from a description

    Each word of a prefix code describes a predictor. The bounds hold for all of them at once, and so for the one
    that was trained on the sample. *)

Section Descriptions.
Context {X : Type} (D : distribution X) (n : nat) (is_word : list bool -> Prop) (delta : R).
Hypotheses (code : prefix_code is_word) (delta_pos : 0 < delta).

Theorem described_error (errs : list bool -> X -> bool) :
  Pr (iid D n) (fun s => exists word, is_word word /\
    too_low (rate_limit (length s) (count s (errs word)) (delta / 2 ^ length word)) (rate D (errs word))) <= delta.
Proof. apply kraft; [easy|lra|]. intros. now apply rate_valid, word_share. Qed.

Theorem described_loss (loss : list bool -> X -> R) : (forall word x, 0 <= loss word x <= 1) ->
  Pr (iid D n) (fun s => exists word, is_word word /\
    too_low (hoeffding_limit (size s) (mean s (loss word)) (delta / 2 ^ length word)) (E D (loss word))) <= delta.
Proof. intros. apply kraft; [easy|lra|]. intros. now apply hoeffding_valid, word_share. Qed.
End Descriptions.
