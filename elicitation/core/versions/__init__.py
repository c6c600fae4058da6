"""Operations across versions: those that lead from one to another, and carrying them to a newer one."""
