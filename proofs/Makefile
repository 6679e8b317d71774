# Builds the library Tamecert, prints the axioms that its theorems rest on, and fails on any but the standard library's.
COQC ?= coqc
COQDEP ?= coqdep
SOURCES := $(filter-out Assumptions.v,$(wildcard *.v))
STANDARD := Axioms: ClassicalDedekindReals.sig_not_dec ClassicalDedekindReals.sig_forall_dec \
  FunctionalExtensionality.functional_extensionality_dep Classical_Prop.classic

.PHONY: all clean
.DELETE_ON_ERROR:

all: assumptions.txt
	@cat $<
	@! grep -o '^[^ ][^ ]*' $< | grep -v -x -F $(addprefix -e ,$(STANDARD))

assumptions.txt: Assumptions.v $(SOURCES:.v=.vo)
	$(COQC) -Q . Tamecert $< > $@

%.vo: %.v
	$(COQC) -Q . Tamecert $<

.depend: $(SOURCES)
	$(COQDEP) -Q . Tamecert $^ > $@

clean:
	rm -f *.vo *.vok *.vos *.glob .*.aux .*.cache .depend assumptions.txt

ifneq ($(MAKECMDGOALS),clean)
include .depend
endif
