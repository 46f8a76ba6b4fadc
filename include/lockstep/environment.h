/* Read when a source is only preprocessed, which is how a compiler cache such as ccache tells one compilation from
   another. It cannot see the variables that change ours, so they are written into the output. It would also answer
   without running the preprocessor at all, except for a file that mentions __TIME__, as this one does. */
#ifdef __LOCKSTEP_ENVIRONMENT
#ident __LOCKSTEP_ENVIRONMENT
#endif
