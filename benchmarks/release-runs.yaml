# The runs that a release is held to. Start a run's cluster with `ray up`, and then:
#   raylake submit -- bench --release NAME --scratch s3://BUCKET/bench
sf10-smoke:
  cluster: ray-cluster-config/aws/smoke.yaml
  scale: 10
  cases: [smoke]
  runs: 3
sf100-overwrite:
  cluster: ray-cluster-config/aws/sf1000.yaml
  scale: 100
  cases: [overwrite]
  runs: 3
sf1000-append:
  cluster: ray-cluster-config/aws/sf1000.yaml
  scale: 1000
  cases: [append]
  runs: 1
sf1000-partitioned:
  cluster: ray-cluster-config/aws/sf1000.yaml
  scale: 1000
  cases: [delta-partitioned, iceberg-partitioned]
  runs: 1
