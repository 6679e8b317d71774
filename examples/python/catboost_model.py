import catboost, made_up, tamecert

train, test = made_up.loans(4000, seed=1), made_up.loans(3000, seed=2)
model = catboost.CatBoostClassifier(iterations=100, cat_features=["region", "purpose"], verbose=False)
model.fit(train.drop(columns="default"), train["default"]).save_model("loans.cbm")
scores = model.predict_proba(test.drop(columns="default"))

keys = tamecert.keygen("catboost")
plan = {"label": "default", "classes": model.classes_, "metrics": [{"metric": "accuracy", "by": ["purpose"], "atLeast": 0.78}]}
signed = tamecert.certify("loans.cbm", test, predictions=scores, plan=plan, evidence_only=True, key=keys.private)
kept = tamecert.save(test, "loans-test.parquet")  # for the auditor, who computes their own scores
print(tamecert.audit(signed.certificate, key=keys.public, model="loans.cbm", test=kept, predictions=scores, plan=plan,
                     allow="evidence-only"))
