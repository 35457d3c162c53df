/* An archive member that would break the link if it were pulled in. */
int missing_everywhere(void);

int never_linked(void)
{
    return missing_everywhere();
}
