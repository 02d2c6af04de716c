"""The topic model: kernels, then the plain function `fit.fit_topic_model`, then the estimator `TopicModel`."""
