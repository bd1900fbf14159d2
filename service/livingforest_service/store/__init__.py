"""All that is kept in Redis. Outside it only `ops`, which runs and checks Redis itself, imports redis-py or RQ."""
