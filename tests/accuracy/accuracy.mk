# make accuracy: measures a model, and fails below the floors. See docs/accuracy.md.
DATA ?= ../shared/data

.PHONY: accuracy
accuracy:
	@packaging/install-packages build test
	@$(MAKE) -s $(IN_PARALLEL) all
	@tests/accuracy/run $(BUILD) $(DATA) $(MODEL)
