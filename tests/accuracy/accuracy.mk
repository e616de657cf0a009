# make accuracy     measures a model, and fails below the floors (docs/accuracy.md)
# make experiments  measures what training on a user's scans gains (docs/training.md)
# make reproduce    runs the toolkit's experiments (docs/toolkit.md)
DATA ?= ../shared/data

.PHONY: accuracy experiments reproduce
accuracy:
	@packaging/install-packages build test
	@$(MAKE) -s $(IN_PARALLEL) all
	@tests/accuracy/run $(BUILD) $(DATA) $(MODEL)

experiments:
	@packaging/install-packages build experiments
	@$(MAKE) -s $(IN_PARALLEL) all
	@tests/accuracy/experiments $(BUILD) $(DATA) $(ONLY)

reproduce:
	@packaging/install-packages build experiments
	@$(MAKE) -s $(IN_PARALLEL) all $(EXAMPLES) $(BUILD)/tests/accuracy/belief_trial.run
	@tests/accuracy/reproduce $(BUILD) $(DATA)
