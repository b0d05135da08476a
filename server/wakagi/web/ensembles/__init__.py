"""The Many trees screen: bagging, random forests and boosting."""
