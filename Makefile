# P names a problem, and FLAGS goes to the tool: make bundle P=boj1600 FLAGS=--minify
BUNDLE = cargo run --quiet --release -p cp-bundle --
JUDGE = cargo run --quiet --release -p cp-judge --

.PHONY: verify bundle stress new bench test lint

verify: ; @$(JUDGE) test $(P) $(FLAGS)
bundle: ; @$(BUNDLE) $(P) $(if $(COPY),--copy) $(FLAGS)
stress: ; @$(JUDGE) stress $(P) $(FLAGS)
new:    ; @$(JUDGE) new $(P) $(FLAGS)
bench:  ; @$(JUDGE) bench $(P) $(FLAGS)
test:   ; cargo test --workspace
lint:   ; cargo fmt --check && cargo clippy --workspace --all-targets -- -D warnings && RUSTDOCFLAGS=-Dwarnings cargo doc --workspace --no-deps
