# Not `language: golang`: that builds without -tags gms_pure_go, which would need ICU.
- id: hc
  name: hc verify
  description: Report invented APIs, undefined names and wrong calls. The first run compiles hc, with Go and a C compiler.
  entry: python -I -m honestcode._pre_commit
  language: python
  types_or: [python, pyi, jupyter]
  require_serial: true
- id: hc-system
  name: hc verify
  description: The same, with the hc that is on PATH.
  entry: hc verify --force-exclude
  language: system
  types_or: [python, pyi, jupyter]
  require_serial: true
