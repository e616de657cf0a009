# make model: trains the shipped weights from the public data. See models/README.md.
DATA ?= ../shared/data
MINUTES ?= 120

.PHONY: model
model: all
	models/train $(BUILD) $(DATA)/train $(MINUTES) $(FROM)
