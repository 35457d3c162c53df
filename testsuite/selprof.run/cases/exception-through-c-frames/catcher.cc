/* Stands for a prebuilt library. */
void catch_all(void (*attempt)(), void (*afterwards)())
{
    try {
        attempt();
    } catch (int) {
        afterwards();
    }
}
