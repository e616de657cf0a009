# make bench: times every feature, and the peers in the same run. See docs/performance.md.
DATA ?= ../shared/data
PEERS ?= ../shared/tools
TORCH_PYTHON ?= python3

.PHONY: bench
bench:
	@packaging/install-packages build bench
	@$(MAKE) -s $(IN_PARALLEL) all $(addprefix $(BUILD)/tests/benchmarks/,lenet.run library.run)
	@tests/benchmarks/bench.py $(BUILD) --data $(DATA) --peers $(PEERS) \
	  --torch-python $(TORCH_PYTHON) $(if $(ONLY),--only $(ONLY))
