from .api.fit import fit_topics as fit_topics
from .api.opening import open_analysis as open_analysis
from .api.topics import TopicAnalysis as TopicAnalysis
