"""What a study is, and the cache and the stages that every kind of study shares."""
