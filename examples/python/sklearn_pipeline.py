import joblib, made_up, tamecert
from sklearn import compose, linear_model, pipeline, preprocessing

train, test = made_up.loans(4000, seed=1), made_up.loans(3000, seed=2)
encode = compose.make_column_transformer((preprocessing.OneHotEncoder(), ["region", "purpose"]),
                                         (preprocessing.StandardScaler(), ["income", "debt"]))
model = pipeline.make_pipeline(encode, linear_model.LogisticRegression()).fit(train, train["default"])
joblib.dump(model, "loans.joblib")

plan = {"label": "default", "classes": model.classes_,
        "metrics": [{"metric": "recall", "by": ["region"], "atLeast": 0.65}, {"metric": "auc", "atLeast": 0.85}]}
print(tamecert.certify("loans.joblib", test, predictions=model.predict_proba(test), plan=plan,
                       evidence_only=True, key=tamecert.keygen("sklearn").private))
