"""The page that shows what each variant does to each actor."""
