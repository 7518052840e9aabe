"""The page that shows what each variant does to each actor. All its odds are the resolver's."""
