// Stands in for node:crypto inside tweetnacl in the checker's builds, which only verify.
