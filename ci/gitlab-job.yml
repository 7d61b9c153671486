# Gates a library's atomics on GitLab. Copy it into .gitlab-ci.yml, set the CI/CD variable
# ATOMVERIFY_GIT_URL to a copy of atomverify, and edit the script.
atomics:
  image: debian:12
  timeout: 30m
  before_script:
    - apt-get update -qq && apt-get install -y -qq git ca-certificates
    - git clone --depth 1 "${ATOMVERIFY_GIT_URL:?set this CI/CD variable}" /opt/atomverify
    - /opt/atomverify/ci/quickstart list
  script:
    # To tolerate known findings, add --expect tests/atomics-expected.toml.
    - >-
      /opt/atomverify/build/bin/verify --case 4 --backend omp
      --adapter tests/atomics-adapter.cpp -I include
      --json atomics.json --junit atomics.xml --html atomics.html
  artifacts:
    when: always
    paths: [atomics.json, atomics.html]
    reports:
      junit: atomics.xml
