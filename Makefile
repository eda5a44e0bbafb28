# P names a problem, and FLAGS goes to the tool: make bundle P=boj1600 FLAGS=--minify
# The tools mostly wait for rustc, so a debug build will do. With --bin, both share one.
BUNDLE = cargo run --quiet --bin cp-bundle --
JUDGE = cargo run --quiet --bin cp-judge --

.PHONY: verify bundle stress new bench test lint wine

verify: ; @$(JUDGE) test $(P) $(FLAGS)
bundle: ; @$(BUNDLE) $(P) $(if $(COPY),--copy) $(FLAGS)
stress: ; @$(JUDGE) stress $(P) $(FLAGS)
new:    ; @$(JUDGE) new $(P) $(FLAGS)
bench:  ; @$(JUDGE) bench $(P) $(FLAGS)
test:   ; cargo test --workspace
lint:   ; cargo fmt --check && cargo clippy --workspace --all-targets -- -D warnings && RUSTDOCFLAGS=-Dwarnings cargo doc --workspace --no-deps
wine:   ; .ci/wine/run
