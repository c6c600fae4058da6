"""Operations across versions: finding those that lead from one to another, rebasing them, and correcting one."""
