def test_the_cluster_profile_runs_jobs_through_its_submit_script(new_checkout):
    checkout, smoke = new_checkout(), ("--config", "scale=smoke")
    (run,) = (path for path in checkout.planned("streaming", *smoke) if "/runs/streaming-beta_process" in path)
    assert "external jobid" in checkout.run(run, "--profile", "profiles/cluster", *smoke)
    assert list(checkout.files("results/smoke/runs/*")) == [run]
