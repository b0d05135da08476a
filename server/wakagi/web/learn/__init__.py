"""The Learn screen: lessons, the playground and the glossary."""
